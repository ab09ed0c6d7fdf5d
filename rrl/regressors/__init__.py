"""Incremental first-order regressors. None of them knows a domain."""

from rrl.registry import look_up
from rrl.regressors.base import Regressor

REGRESSORS = {
    "tg": "rrl.regressors.tg:TG",
    "tgr": "rrl.regressors.tgr:TgR",
    "rib": "rrl.regressors.rib:RIB",
    "trendi": "rrl.regressors.trendi:TRENDI",
    "kbr": "rrl.regressors.kbr:KBR",
}


def regressor_class(name: str) -> type[Regressor]:
    found: type[Regressor] = look_up(REGRESSORS, name, "regressor")
    return found
