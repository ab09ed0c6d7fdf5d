"""Finds predicates that look misspelt, and would silently change a prediction."""

import difflib
import re
from collections.abc import Collection, Iterable

from rrl.errors import InputError


def meant_by(name: str, known: Collection[str]) -> str | None:
    """The known `name/arity` that an unknown one resembles. `x2/1` is no misspelling of `x1/1`."""
    if name in known:
        return None
    stem, ordered = name.rpartition("/")[0], sorted(known)
    other_arity = [each for each in ordered if each.rpartition("/")[0] == stem]
    others = [each for each in ordered if _letters(each) != _letters(name)]
    swapped = [each for each in others if sorted(each) == sorted(name)]  # poor matches, if short
    close = difflib.get_close_matches(name, others, n=1, cutoff=0.8)
    return next(iter(other_arity + close + swapped), None)


def _letters(name: str) -> str:
    return re.sub(r"\d+", "", name)


def refuse_misspelt(given: Iterable[str], known: Collection[str], where: str) -> None:
    """A predicate that is wholly new is harmless."""
    for name in sorted(given):
        if meant := meant_by(name, known):
            raise InputError(f"{where}: training had no {name}; write {meant}, or leave it out")
