"""Infers from sample facts the types of predicates, and the constants worth testing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rrl.logic.terms import Predicate, Term, Value, Var

MAX_CONSTANTS = 50
THRESHOLDS = 9

Place = tuple[Predicate, int]


class Signature(NamedTuple):
    name: str
    types: tuple[str, ...]
    constants: tuple[tuple[Value, ...], ...] = ()  # by place, if there are any
    thresholds: tuple[tuple[float, ...], ...] = ()  # likewise

    @property
    def literal(self) -> Term:
        return Term(self.name, placeholders(len(self.types)))


def placeholders(count: int) -> tuple[Var, ...]:
    return tuple(Var("ABCDEFGH"[place] if place < 8 else f"A{place}") for place in range(count))


def linked_types(groups: Iterable[Iterable[Term]]) -> dict[Predicate, Signature]:
    """Gives one type to the argument places that share a value or a variable within some group.

    Fractions are measurements, and link nothing. A type is named after its first place.
    """
    parents: dict[Place, Place] = {}
    predicates: dict[Predicate, None] = {}

    def root(place: Place) -> Place:
        while parents.setdefault(place, place) != place:
            place = parents[place]
        return place

    for group in groups:
        first: dict[Value, Place] = {}
        links: dict[tuple[Place, Place], None] = {}
        for fact in group:
            predicates[predicate := fact.predicate] = None
            for at, arg in enumerate(fact.args):
                if not isinstance(arg, float):
                    links[first.setdefault(arg, (predicate, at)), (predicate, at)] = None
        for one, other in links:
            parents[root(other)] = root(one)

    names: dict[Place, str] = {}

    def type_of(place: Place) -> str:
        if root(place) not in names:
            (name, arity), at = place
            name = name if arity == 1 else f"{name}_{at + 1}"
            while name in names.values():
                name += "_"
            names[root(place)] = name
        return names[root(place)]

    return {
        predicate: Signature(predicate[0], tuple(type_of((predicate, at)) for at in range(arity)))
        for predicate in predicates
        for arity in predicate[1:]
    }


def infer_signatures(examples: Sequence[Sequence[Term]]) -> dict[Predicate, Signature]:
    """The types of the examples' predicates, with constants and thresholds for each place."""
    signatures = linked_types(examples)
    values: dict[Place, list[Value]] = defaultdict(list)
    for fact in (fact for facts in examples for fact in facts):
        for at, arg in enumerate(fact.args):
            values[fact.predicate, at].append(arg)
    uses = [name for signature in signatures.values() for name in signature.types]
    for predicate, signature in signatures.items():
        places = [(values[predicate, at], name) for at, name in enumerate(signature.types)]
        signatures[predicate] = signature._replace(
            constants=tuple(_labels(seen, uses.count(name) > 1) for seen, name in places),
            thresholds=tuple(_thresholds(seen) for seen, _ in places),
        )
    return signatures


def _labels(values: list[Value], links: bool) -> tuple[Value, ...]:
    """The values to test by name. In a place that links facts, `b` and `o5` are mere objects."""
    labels = {value for value in values if isinstance(value, str | int)}
    if links:
        labels = {label for label in labels if isinstance(label, int) or _is_word(label)}
    recurring = len(labels) < len(values) and len(labels) <= MAX_CONSTANTS
    return tuple(sorted(labels, key=lambda v: (isinstance(v, str), v))) if recurring else ()


def _is_word(name: str) -> bool:
    return len(name) > 1 and not any(map(str.isdigit, name))


def _thresholds(values: list[Value]) -> tuple[float, ...]:
    numbers = sorted(value for value in values if isinstance(value, int | float))
    cuts = set(numbers)
    if len(cuts) > THRESHOLDS + 1:
        cuts = {numbers[len(numbers) * k // (THRESHOLDS + 1)] for k in range(1, THRESHOLDS + 1)}
    return tuple(sorted(cuts - set(numbers[-1:])))
