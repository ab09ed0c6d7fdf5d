"""What generators build with: goals over typed variables, and what they hold in the samples."""

import graphlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rrl.features.signatures import placeholders
from rrl.logic.terms import Term, Value, Var, substitute

Extension = tuple[frozenset[tuple[Value, ...]], ...]
"""A relation's rows in each sample state."""


class Relation(NamedTuple):
    """A literal over the variables A, B, C…, which have these types."""

    name: str  # for naming what is built on it
    types: tuple[str, ...]
    literal: Term
    size: int = 1  # of its definition; where there are too many, the smallest are kept

    @classmethod
    def of(cls, name: str, types: tuple[str, ...], size: int = 1) -> Relation:
        return cls(name, types, Term(name, placeholders(len(types))), size)

    def __call__(self, *arguments: str) -> str:
        """As text, with these arguments."""
        return str(self._with(map(Var, arguments)))

    def _with(self, arguments: Iterable[Value]) -> Term:
        own = placeholders(len(self.types))
        return substitute(self.literal, dict(zip(own, arguments, strict=True)))

    def onto(self, *places: int) -> Relation:
        """Only these places, in this order; the others may hold anything."""
        if places == tuple(range(len(self.types))):
            return self
        kept = dict(zip(places, placeholders(len(places)), strict=True))
        arguments = (kept.get(at, Var(f"_#{self.name}.{at}")) for at in range(len(self.types)))
        name = f"{self.name}_{''.join(str(place + 1) for place in places)}"
        if places == (1, 0):
            name = f"{self.name}_inverse"
        return Relation(
            name, tuple(self.types[at] for at in places), self._with(arguments), self.size
        )

    def fixing(self, place: int, label: Value) -> Relation:
        types = self.types[:place] + self.types[place + 1 :]
        arguments: list[Value] = list(placeholders(len(types)))
        arguments.insert(place, label)
        return Relation(f"{self.name}_{label}", types, self._with(arguments), self.size)


def letters(count: int, stem: str = "") -> list[str]:
    """The names of a head's variables or, with a stem, of as many others."""
    return [variable.name + stem for variable in placeholders(count)]


def distance(one: Sequence[str], other: Sequence[str], is_straight: bool = False) -> str:
    """Between two points, as an expression: along the axes, or the square of the straight line."""
    gaps = [f"({a} - {b})" for a, b in zip(one, other, strict=True)]
    return " + ".join(f"{gap} * {gap}" if is_straight else f"abs{gap}" for gap in gaps)


def is_single(rows: Extension) -> bool:
    return all(len(state) <= 1 for state in rows)


def is_function(rows: Extension) -> bool:
    """Whether the other arguments decide the last one."""
    return all(len({row[:-1] for row in state}) == len(state) for state in rows)


def is_symmetric(rows: Extension) -> bool:
    return all(row[::-1] in state for state in rows for row in state)


def has_paths(rows: Extension) -> bool:
    """Whether two edges lead somewhere that one does not."""
    for following in map(_following, rows):
        for start, ends in following.items():
            if any(following.get(end, ends) - ends - {start} for end in ends):
                return True
    return False


def has_cycles(rows: Extension) -> bool:
    try:
        for state in rows:
            graphlib.TopologicalSorter(_following(state)).prepare()
    except graphlib.CycleError:
        return True
    return False


def _following(edges: Iterable[Sequence[Value]]) -> dict[Value, set[Value]]:
    following = defaultdict(set)
    for start, end in edges:
        following[start].add(end)
    return following
