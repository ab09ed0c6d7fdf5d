"""Whatever has coordinates: a kind of fact, or the objects of some set that facts give a place."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from rrl.features.relations import Relation, letters
from rrl.features.survey import Survey

MAX_THINGS = 8

AxesOf = Callable[[Relation], list[int]]
"""The places of a relation that hold coordinates."""


def things_in(
    survey: Survey, count: int, axes_of: AxesOf, besides: Sequence[Relation] = ()
) -> list[Relation]:
    """Relations of so many coordinates, the simplest first."""
    things = [*runs_of(count, survey.views + survey.derived, axes_of)]
    things += _of_some_kind(survey, count, axes_of)
    return survey.writer.distinct(things, besides)[:MAX_THINGS]


def runs_of(count: int, relations: Iterable[Relation], axes_of: AxesOf) -> Iterator[Relation]:
    for relation in relations:
        places = axes_of(relation)
        for first in range(0, len(places) - count + 1, count):
            yield relation.onto(*places[first : first + count])


def placings(survey: Survey, count: int, axes_of: AxesOf) -> Iterator[Relation]:
    """The facts of an object and its coordinates, with the object first. One that is numbered is
    taken to come first."""
    for fact in survey.facts:
        axes = axes_of(fact)[-count:]
        if len(axes) == count == len(fact.types) - 1:
            (owner,) = set(range(count + 1)).difference(axes)
            yield fact.onto(owner, *axes)._replace(name=fact.name)


def _of_some_kind(survey: Survey, count: int, axes_of: AxesOf) -> Iterator[Relation]:
    for placing in placings(survey, count, axes_of):
        for kind in survey.views:
            if kind.types == placing.types[:1] and kind.types[0] not in survey.measured:
                head = survey.writer.name(f"{placing.name}_of_{kind.name}", placing.types[1:], 2)
                body = f"{kind('Object')}, {placing('Object', *letters(count))}"
                yield survey.writer.define(head, body, tabled=True)
