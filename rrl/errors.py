"""The error that a user's mistake raises."""

import difflib
import importlib
from collections.abc import Iterable
from typing import Any


class InputError(ValueError):
    """Something that the user gave is wrong. The message names the cause and stands alone."""


class RunsFailed(RuntimeError):
    """Work that was well asked for could not be done."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint to end a message with: the nearest known word, or else all of them."""
    options = sorted(known)
    nearest = difflib.get_close_matches(word, options, n=1)
    return f"did you mean {nearest[0]}?" if nearest else f"choose from {', '.join(options)}"


def import_extra(module: str, extra: str, purpose: str) -> Any:
    """A library that comes with one of the package's extras."""
    try:
        return importlib.import_module(module)
    except ImportError:
        raise InputError(
            f"{purpose} needs {module}: install rrl with the extra `{extra}`, "
            f'as in pip install ".[{extra}]"'
        ) from None
