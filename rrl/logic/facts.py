"""Ground facts, packed as the 64-bit words that the matcher reads.

A fact is its predicate's word followed by a word for each argument. A number is its IEEE bits; any
other constant is interned as a small positive integer, which no number in use shares. The codes
hold for one process: nothing may be saved as them, or ordered by them.
"""

import numbers
import os
import struct
import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple, cast

from rrl.errors import InputError
from rrl.logic.machine import ARITY_BITS, MAX_ARITY, SYMBOL_LIMIT
from rrl.logic.parser import parse_term
from rrl.logic.terms import Predicate, Term, Value, variables, write

type Fact = str | tuple[Any, ...]
"""`"on(a,b)"`, `("on", "a", "b")` or a `Term`."""

ELEMENT, ELEMENT_AT = ("$member", 2), ("$nth1", 3)

_CACHED_FACTS = 500_000
_FLOAT = struct.Struct("d")
_STARTED = time.time_ns()

_symbols: list[Value] = [0]
_symbol_words: dict[Value, int] = {}
_predicates: list[Predicate] = [("", 0)]
_predicate_words: dict[Predicate, int] = {}


def _process() -> str:
    return f"{_STARTED} {os.getpid()}"  # a container may give each process the same id


class ThisProcess:
    """Held by whatever keeps words, which would silently mean other things in another process."""

    def __init__(self, maker: str | None = None) -> None:
        if maker not in (None, _process()):
            raise InputError(
                "a learner cannot be unpickled in another process; save it with to_json(), and "
                "pass that to restore() of a new one"
            )

    def __reduce__(self) -> tuple[Any, ...]:
        return ThisProcess, (_process(),)


def constant_word(value: Any) -> int:
    if type(value) is str and value in _symbol_words:  # the common cases skip the slow checks
        return _symbol_words[value]
    if type(value) is float and 1e-300 < abs(value) < 1e308:
        return int.from_bytes(_FLOAT.pack(value), sys.byteorder, signed=True)
    if isinstance(value, numbers.Real):  # True is 1, as it is to Python's sets and dictionaries
        if not abs(cast(float, value)) < 1e308:
            raise InputError(f"facts hold finite numbers, not {value}")
        number = float(value)
        if number == value or not isinstance(value, numbers.Integral):
            word: int = struct.unpack("q", struct.pack("d", number))[0]
            return word if abs(number) > 1e-300 else 0
        value = int(value)  # too long for a float: an identifier, which must stay distinct
    elif isinstance(value, tuple | list) and not isinstance(value, Term):
        value = Term("[]", tuple(constant_of(constant_word(item)) for item in value))
    elif not isinstance(value, str | Term):
        raise InputError(f"the arguments of a fact are strings or numbers, not {value!r}")
    if value not in _symbol_words:
        _symbol_words[value] = len(_symbols)
        _symbols.append(value)
    return _symbol_words[value]


def constant_of(word: int) -> Value:
    if 0 < word < SYMBOL_LIMIT:
        return _symbols[word]
    number: float = struct.unpack("d", struct.pack("q", word))[0]
    return int(number) if number.is_integer() else number


def symbols_from(first: int) -> list[Value]:
    """Those that this process has met, in the order of their words."""
    return _symbols[first:]


def predicates_from(first: int) -> list[Predicate]:
    """Those that this process has met, in order."""
    return _predicates[first:]


def predicate_word(predicate: Predicate) -> int:
    if predicate not in _predicate_words:
        if predicate[1] > MAX_ARITY:
            raise InputError(f"{predicate[0]} has more than the limit of {MAX_ARITY} arguments")
        _predicate_words[predicate] = len(_predicates) << ARITY_BITS | predicate[1]
        _predicates.append(predicate)
    return _predicate_words[predicate]


def predicate_of(word: int) -> Predicate:
    return _predicates[word >> ARITY_BITS]


def as_term(fact: Fact) -> Term:
    if isinstance(fact, str):
        fact = parse_term(fact)
    if isinstance(fact, Term):
        if free := variables(fact):
            raise InputError(
                f"the fact {fact} has the variable {write(free[0])}; "
                "start a name with a small letter, or put it in quotes"
            )
        return fact
    if not (isinstance(fact, tuple) and fact and isinstance(fact[0], str)):
        raise InputError(f"a fact is written 'on(a,b)' or ('on', 'a', 'b'), not {fact!r}")
    return Term(fact[0], fact[1:])


class _PackedFacts(dict[Fact, bytes]):
    def __missing__(self, fact: Fact) -> bytes:
        # To Python the term at(1,2) equals the tuple for at([1,2]), so the two need other keys.
        looks_like_term = isinstance(fact, tuple) and len(fact) == 2 and isinstance(fact[1], tuple)
        key = (isinstance(fact, Term), fact, None) if looks_like_term else fact
        if key not in self:
            term = as_term(fact)
            words = [predicate_word(term.predicate), *map(constant_word, term.args)]
            if len(self) >= _CACHED_FACTS:
                self.clear()
            self[key] = struct.pack(f"{len(words)}q", *words)
        return self[key]


pack_fact = _PackedFacts().__getitem__


def pack(facts: Iterable[Fact]) -> bytes:
    """Packs a set of facts, in order of first appearance."""
    packed = map(pack_fact, facts)
    try:
        return b"".join(dict.fromkeys(packed))
    except TypeError as error:
        if "unhashable" not in str(error):
            raise
        raise InputError(
            f"a fact is a string or a tuple, and holds no list or set ({error})"
        ) from None


class _Elements:
    """`ELEMENT` and `ELEMENT_AT` facts for the items of each list that this process has met."""

    def __init__(self) -> None:
        self._facts, self._done = b"", 0

    def __call__(self) -> bytes:
        while new := _symbols[self._done :]:  # the items may be lists too
            self._done = len(_symbols)
            lists = (each for each in new if isinstance(each, Term) and each.name == "[]")
            items = [(n, each, it) for each in lists for n, it in enumerate(each.args, 1)]
            self._facts += pack(Term(ELEMENT[0], (it, each)) for _, each, it in items)
            self._facts += pack(Term(ELEMENT_AT[0], item) for item in items)
        return self._facts


elements = _Elements()


def split(packed: bytes) -> Iterator[bytes]:
    """Each fact of a packed set, still packed."""
    words = memoryview(packed).cast("q")
    start = 0
    while start < len(words):
        end = start + 1 + (words[start] & MAX_ARITY)
        yield packed[8 * start : 8 * end]
        start = end


def unpack(packed: bytes) -> list[Term]:
    rows = (memoryview(fact).cast("q") for fact in split(packed))
    return [Term(predicate_of(row[0])[0], tuple(map(constant_of, row[1:]))) for row in rows]


def predicates_in(packed: bytes) -> set[Predicate]:
    return {
        predicate_of(memoryview(word).cast("q")[0]) for word in {it[:8] for it in split(packed)}
    }


END = bytes(8)  # closes a list of packed facts
NO_ACTION = pack_fact(("example",))
"""Stands for the action in a supervised example."""


class Situation(NamedTuple):
    """A state, packed once, with the actions to be scored in it. An example has just one."""

    facts: bytes
    actions: bytes = NO_ACTION
    choices: int = 1  # how many actions there are
    static: bytes = b""  # facts shared by many states, indexed once while they stay the same

    def only(self, action: bytes) -> Situation:
        return Situation(self.facts, action, 1, self.static)

    def __reduce__(self) -> tuple[Any, ...]:
        return _from_terms, (unpack(self.facts), unpack(self.actions), unpack(self.static))


def _from_terms(facts: list[Term], actions: list[Term], static: list[Term]) -> Situation:
    return Situation(pack(facts), b"".join(map(pack_fact, actions)), len(actions), pack(static))


def join_situations(situations: Iterable[Situation]) -> bytes:
    """What kernels read: for each situation its facts, `END`, its actions and `END`."""
    return END.join([part for situation in situations for part in situation[:2]] + [b""])


def example(facts: Iterable[Fact], action: Fact | None = None) -> Situation:
    """An example for a regressor: a set of facts and, in reinforcement learning, an action."""
    return Situation(pack(facts), NO_ACTION if action is None else pack_fact(action))


def fact_texts(situation: Situation) -> list[str]:
    return [str(fact) for fact in unpack(situation.facts + situation.static)]
