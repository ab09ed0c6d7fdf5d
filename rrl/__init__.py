"""Relational reinforcement learning.

Each name is imported on first use, so that `rrl --help` does not wait for numba.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rrl.errors import InputError as InputError
    from rrl.logic.bias import Bias as Bias
    from rrl.logic.facts import example as example
    from rrl.regressors.kbr import KBR as KBR
    from rrl.regressors.rib import RIB as RIB
    from rrl.regressors.tg import TG as TG
    from rrl.regressors.tgr import TgR as TgR
    from rrl.regressors.trendi import TRENDI as TRENDI
    from rrl.running.model import load_model as load_model
    from rrl.running.runner import run as run
    from rrl.storage.results import read_results as read_results

_HOMES = {
    "run": "running.runner",
    "load_model": "running.model",
    "read_results": "storage.results",
    "InputError": "errors",
    "Bias": "logic.bias",
    "example": "logic.facts",
    **{name: f"regressors.{name.lower()}" for name in ("TG", "TgR", "RIB", "TRENDI", "KBR")},
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'rrl' has no attribute {name!r}")
    return getattr(import_module(f"rrl.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
