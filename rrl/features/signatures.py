"""Infers from sample facts the types of predicates, and the constants worth testing."""

import math
import string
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


def linked_types(groups: Sequence[Sequence[Term]]) -> dict[Predicate, Signature]:
    """Gives one type to the argument places that share a value or a variable within some group.

    A place with fractions holds measurements, and links nothing, even by a whole number.
    A type is named after its first place.
    """
    parents: dict[Place, Place] = {}
    predicates: dict[Predicate, None] = {}

    def root(place: Place) -> Place:
        while parents.setdefault(place, place) != place:
            place = parents[place]
        return place

    facts = {fact for group in groups for fact in group}
    measured = {
        (it.predicate, at)
        for it in facts
        for at, arg in enumerate(it.args)
        if isinstance(arg, float)
    }
    for group in groups:
        first: dict[Value, Place] = {}
        links: dict[tuple[Place, Place], None] = {}
        for fact in group:
            predicates[predicate := fact.predicate] = None
            for at, arg in enumerate(fact.args):
                if (predicate, at) not in measured:
                    links[first.setdefault(arg, (predicate, at)), (predicate, at)] = None
        for one, other in links:
            parents[root(other)] = root(one)

    names: dict[Place, str] = {}

    def type_of(place: Place) -> str:
        if root(place) not in names:
            (name, arity), at = place
            name = name.strip()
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
            thresholds=tuple(thresholds(seen, THRESHOLDS) for seen, _ in places),
        )
    return signatures


def _labels(values: list[Value], links: bool) -> tuple[Value, ...]:
    """The values to test by name. In a place that links facts, `b` and `o5` are mere objects."""
    labels = {value for value in values if isinstance(value, str | int)}
    if links:
        letters = "".join(sorted(it for it in labels if isinstance(it, str) and len(it) == 1))
        are_initials = letters.lower() not in string.ascii_lowercase  # as n, s, e and w are
        labels = {it for it in labels if isinstance(it, int) or _is_word(it, are_initials)}
    recurring = len(labels) < len(values) and len(labels) <= MAX_CONSTANTS
    return tuple(sorted(labels, key=lambda v: (isinstance(v, str), v))) if recurring else ()


def _is_word(name: str, or_letter: bool) -> bool:
    return (len(name) > 1 or or_letter) and not any(map(str.isdigit, name))


def thresholds(values: Iterable[Value], most: int) -> tuple[float, ...]:
    """Quantiles, rounded for reading, and 0 if the sign varies."""
    numbers = sorted(value for value in values if isinstance(value, int | float))
    cuts = set(numbers)
    if len(cuts) > most + 1:
        spread = (
            numbers[-len(numbers) // 10] - numbers[len(numbers) // 10] or numbers[-1] - numbers[0]
        )
        digits = 2 - math.floor(math.log10(spread))
        cuts = {round(numbers[len(numbers) * k // (most + 1)], digits) for k in range(1, most + 1)}
        cuts |= {0} if numbers[0] < 0 else set()
    return tuple(sorted(cut for cut in cuts if cut < numbers[-1]))
