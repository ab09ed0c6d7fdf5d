"""Sets of objects: what paths lead to, what is counted, and among which an extreme is sought.

They are the concepts of a description logic, up to two steps deep, and two that agree in every
sample count as one (as in Bonet, Francès and Geffner, AAAI 2019).
"""

import itertools
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from rrl.features.relations import Relation, is_single

if TYPE_CHECKING:
    from rrl.features.survey import Survey

MAX_SIMPLE = 12
MAX_COMPOUND = 150  # before those that agree are merged


class Concepts:
    def __init__(self, survey: Survey) -> None:
        self._survey, self._writer = survey, survey.writer
        self._relations = survey.views + survey.derived
        self.everything = cache(self._everything)
        self.simple = cache(self._simple)
        self.compound = cache(self._compound)
        self.complement = cache(self._complement)
        self.both = cache(self._both)

    def _projections(self, kind: str) -> list[Relation]:
        """Where two agree, the one that names it most directly comes first."""
        return [
            relation.onto(place)
            for relation in sorted(self._relations, key=lambda it: len(it.types))
            for place, own in enumerate(relation.types)
            if own == kind
        ]

    def _everything(self, kind: str) -> Relation:
        """The objects of a type that the facts mention."""
        parts = [it for it in self._projections(kind) if it.size == 1]
        rows = self._writer.rows(*parts)
        union = tuple(frozenset().union(*states) for states in zip(*rows, strict=True))
        if union in rows:
            return parts[rows.index(union)]
        head = self._writer.name(f"any_{kind}", (kind,))
        bodies = [it("A") for it in self._writer.distinct(parts)] or ["fail"]
        return self._writer.define(head, *bodies, tabled=True)

    def _simple(self, kind: str) -> list[Relation]:
        """The objects at one place of a relation, unless that is all of them."""
        if not (parts := self._projections(kind)):
            return []
        parts.sort(key=self._is_background)
        return self._writer.distinct(parts, besides=[self.everything(kind)])[:MAX_SIMPLE]

    def _is_background(self, concept: Relation) -> bool:
        is_given = concept.literal.predicate in self._survey.declared.signatures
        return is_given and not self._survey.is_fluent(concept) and len(concept.literal.args) > 1

    def _complement(self, concept: Relation) -> Relation:
        head = self._writer.name(f"not_{concept.name}", concept.types, concept.size + 1)
        body = f"{self.everything(concept.types[0])('A')}, \\+ {concept('A')}"
        return self._writer.define(head, body)

    def _both(self, one: Relation, other: Relation) -> Relation:
        head = self._writer.name(f"{one.name}_and_{other.name}", one.types, one.size + other.size)
        return self._writer.define(head, f"{one('A')}, {other('A')}")

    def _compound(self, kind: str) -> list[Relation]:
        """Complements, and the objects that are related to, or also are, those of another set."""
        if not self._projections(kind):
            return []
        simple = self.simple(kind)
        made = [*map(self.complement, self.plural(kind))]
        made += itertools.islice(self._related(kind), MAX_COMPOUND)
        made += itertools.islice(self._intersections(self.plural(kind)), MAX_COMPOUND)
        return self._writer.distinct(made, besides=[self.everything(kind), *simple])

    def plural(self, kind: str) -> list[Relation]:
        """The simple sets that can hold several objects."""
        return self._writer.select(self.simple(kind), lambda rows: not is_single(rows))

    def _intersections(self, several: list[Relation]) -> Iterator[Relation]:
        for one, other in itertools.permutations(several, 2):
            yield self.both(one, self.complement(other))
            if several.index(one) < several.index(other):
                yield self.both(one, other)

    def _related(self, kind: str) -> Iterator[Relation]:
        for relation in self._relations:
            for own, other in itertools.permutations(range(len(relation.types)), 2):
                partners = relation.types[other]
                if relation.types[own] != kind or partners in {kind} | self._survey.measured:
                    continue
                link = relation.onto(own, other)
                for concept, sign in itertools.product(self.simple(partners), ("", "not_")):
                    name = f"{relation.name}_of_{sign}{concept.name}"
                    head = self._writer.name(name, (kind,), link.size + concept.size + bool(sign))
                    negation = "\\+ " * bool(sign)
                    yield self._writer.define(head, f"{link('A', 'B')}, {negation}{concept('B')}")
