"""Finds predicates that look misspelt, and would silently change a prediction."""

import difflib
import re
from collections.abc import Collection, Iterable

from rrl.errors import InputError


def meant_by(name: str, known: Collection[str]) -> str | None:
    """The known `name/arity` that an unknown one resembles. `x2/1` is no misspelling of `x1/1`."""
    others = [
        each for each in sorted(known) if each.split("/")[0] == name.split("/")[0]
        or _letters(each) != _letters(name)
    ]  # fmt: skip
    return None if name in known else next(iter(_closest(name, others)), None)


def _closest(name: str, others: list[str]) -> list[str]:
    """Swapped letters make a poor match in a short name, so they are looked for as well."""
    swapped = [each for each in others if sorted(each) == sorted(name)]
    return difflib.get_close_matches(name, others, n=1, cutoff=0.8) or swapped


def _letters(name: str) -> str:
    return re.sub(r"\d+", "", name)


def refuse_misspelt(given: Iterable[str], known: Collection[str], where: str) -> None:
    """A predicate that is wholly new is harmless."""
    for name in sorted(given):
        if meant := meant_by(name, known):
            raise InputError(f"{where}: training had no {name}; write {meant}, or leave it out")
