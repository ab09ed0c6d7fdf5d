"""Facts as a user's code gives and gets them: strings and tuples, in place of packed words."""

import itertools
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any, NamedTuple

from rrl.errors import InputError
from rrl.logic.facts import NO_ACTION, Fact, pack_fact, split, unpack
from rrl.logic.terms import Term
from rrl.user_code.instance import Loaded

MAX_LISTED = 1_000_000  # facts, or actions, in one state
_REMEMBERED_FACTS = 200_000
_REMEMBERED_LISTS = 4096
_SHORT_LIST = 64

PlainFact = tuple[Any, ...]


class Example(NamedTuple):
    """What a user's regressor gets."""

    facts: frozenset[PlainFact]
    action: PlainFact | None  # none in labelled data


def _plain(value: Any) -> Any:
    if not isinstance(value, Term):
        return value
    arguments = tuple(map(_plain, value.args))
    return arguments if value.name == "[]" else (value.name, *arguments)


@lru_cache(maxsize=_REMEMBERED_FACTS)
def plain_fact(packed: bytes) -> PlainFact:
    (term,) = unpack(packed)
    return term.name, *map(_plain, term.args)


@lru_cache(maxsize=_REMEMBERED_LISTS)
def plain_facts(packed: bytes, static: bytes = b"") -> frozenset[PlainFact]:
    own = frozenset(map(plain_fact, split(packed)))
    return own | plain_facts(static) if static else own


@lru_cache(maxsize=_REMEMBERED_LISTS)
def plain_actions(packed: bytes) -> tuple[Any, ...]:
    return (None,) if packed == NO_ACTION else tuple(map(plain_fact, split(packed)))


Listing = tuple[bytes, list[Fact]]
"""Some facts, packed and as they were written."""


class Lister(dict[Any, tuple[str, bytes, Fact]]):
    """Checks and packs what one of a user's methods lists, without repeats and in order of `repr`.

    So the order of a set of strings cannot change a run, and one state always packs the same.
    This is on the path of every step, so it remembers each fact, and each short list.
    """

    def __init__(self, owner: Loaded, method: str) -> None:
        self._owner, self._method = owner, method
        self._lists: dict[tuple[Any, ...], Listing] = {}

    def __call__(self, function: Callable[..., Any], *arguments: Any) -> Listing:
        given = self._owner.call(function, *arguments)
        listed = (
            tuple(given) if type(given) in (list, tuple, set, frozenset) else self._drawn(given)
        )
        try:
            if len(listed) > _SHORT_LIST:
                return self._listing(listed)
            if (found := self._lists.get(listed)) is None:
                if len(self._lists) >= _REMEMBERED_LISTS:
                    self._lists.clear()
                found = self._lists[listed] = self._listing(listed)
        except TypeError:
            for fact in listed:
                self.packed(fact)
            raise
        return found

    def _drawn(self, given: Any) -> tuple[Any, ...]:
        if isinstance(given, str) or not isinstance(given, Iterable):
            raise self._owner.fault(self._method, f"must return a list, not {given!r:.200}")
        drawn: tuple[Any, ...] = self._owner.call(tuple, itertools.islice(given, MAX_LISTED + 1))
        return drawn

    def _listing(self, listed: tuple[Any, ...]) -> Listing:
        if len(listed) > MAX_LISTED:
            problem = f"passes the limit of {MAX_LISTED:,} in one state"
            raise self._owner.fault(self._method, problem)
        distinct = {packed: fact for _, packed, fact in sorted(map(self.__getitem__, listed))}
        return b"".join(distinct), list(distinct.values())

    def __missing__(self, fact: Any) -> tuple[str, bytes, Fact]:
        if len(self) >= _REMEMBERED_FACTS:
            self.clear()
        entry = self[fact] = repr(fact), self.packed(fact), fact
        return entry

    def packed(self, fact: Any) -> bytes:
        try:
            return pack_fact(fact)
        except InputError as error:
            raise self._owner.fault(self._method, f"gave {fact!r:.200}: {error}") from None
        except TypeError:
            problem = f"gave {fact!r:.200}; use a string or a tuple"
            raise self._owner.fault(self._method, problem) from None
