"""What is known of a task when its bias is derived, and what generators hand on to later ones."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from rrl.features.concepts import Concepts
from rrl.features.relations import Extension, Relation, is_function, is_single
from rrl.features.signatures import Signature, infer_signatures
from rrl.features.tuples import Tuples, are_objects
from rrl.features.writer import BiasWriter, Names
from rrl.logic.facts import Situation, split, unpack
from rrl.logic.terms import Predicate, Term, Value, show_predicate

MAX_LABELS = 8  # a place with more values is not split into a relation for each


class Sample(NamedTuple):
    """A state, and what one action made of it."""

    situation: Situation
    action: bytes = b""
    following: Situation | None = None


class Move(NamedTuple):
    """What an action did to a position."""

    sample: int
    action: Term
    before: tuple[Any, ...]
    after: tuple[Any, ...]


class Operator(NamedTuple):
    """What an action requires, and what it may make true and false."""

    needs: Sequence[Term]
    adds: Sequence[Term]
    deletes: Sequence[Term]


class Declared(NamedTuple):
    """What a task states of itself, so that samples need not show it."""

    signatures: Mapping[Predicate, Signature]  # of facts
    actions: Mapping[Term, Signature]  # each with its variables
    fluents: frozenset[Predicate] = frozenset()
    goals: Mapping[Predicate, Predicate] = {}  # what each predicate of goals asks for
    rules: str = ""
    names: Names | None = None
    operators: Sequence[Operator] = ()


def inferred(samples: Sequence[Sample], rules: str = "") -> Declared:
    """For a task that declares nothing."""
    states = [unpack(each.facts + each.static) for each, *_ in samples]
    offered = [unpack(each.actions) for each, *_ in samples]
    given = sorted({fact.predicate for facts in states for fact in facts})
    stated = {fact for facts in states for fact in facts if any(offered)}
    tuples, stay_whole = Tuples(stated), are_objects(stated, chain(*offered))

    def in_all_forms(facts: list[Term]) -> list[Term]:
        return list(dict.fromkeys([*map(tuples.spread, facts), *facts * stay_whole]))

    states = list(map(in_all_forms, states))
    # An action may bear the name of a fact, so it is marked while the types are worked out.
    marked = [[Term(f" {name}", args) for name, args in actions] for actions in offered]
    signatures = infer_signatures([one + other for one, other in zip(states, marked, strict=True)])
    kinds = sorted({action.predicate for actions in marked for action in actions})
    actions = [signatures.pop(kind)._replace(name=kind[0][1:]) for kind in kinds]
    changes = (
        set(split(before.facts)) ^ set(split(after.facts)) for before, _, after in samples if after
    )
    return Declared(
        dict(sorted(signatures.items())),
        {action.literal: action for action in actions},
        frozenset(it.predicate for it in in_all_forms(unpack(b"".join(set().union(*changes))))),
        rules="".join(f":- dynamic {show_predicate(it)}.\n" for it in given) + tuples.rules + rules,
    )


class Survey:
    def __init__(self, samples: Sequence[Sample], declared: Declared) -> None:
        self.samples, self.declared = samples, declared
        taken = [*declared.signatures, *(action.predicate for action in declared.actions)]
        names = declared.names.copy() if declared.names else Names(taken)
        self.writer = BiasWriter(names, [sample.situation for sample in samples], declared.rules)
        self.facts = [Relation.of(it.name, it.types) for it in declared.signatures.values()]
        self.actions = [Relation.of(it.name, it.types) for it in declared.actions.values()]

        self.roots: list[Relation] = []
        """Those whose arguments are variables at the root."""
        self.goals: list[Relation] = []
        """Those that say what other facts should be."""
        self.unmet: dict[Predicate, Relation] = {}
        """For each predicate that has goals, those that do not hold."""
        self.subgoals: list[Relation] = []
        """Facts that would each let an action towards a goal be taken."""
        self.derived: list[Relation] = []
        """Relations that stand beside the facts, such as unmet goals."""
        self.conditions: list[Relation] = []
        """Further sets of objects, such as those that weigh less than a limit."""
        self.quantities: list[Relation] = []
        """Each gives some objects a number, its last argument."""
        self.cells: set[tuple[str, ...]] = set()
        """The types of coordinates."""

    def is_fluent(self, relation: Relation) -> bool:
        return relation.literal.predicate in self.declared.fluents

    def rows_after(self, relation: Relation) -> Extension:
        """In the state that followed each sample, or in the sample itself if none did."""
        states = [sample.following or sample.situation for sample in self.samples]
        return self.writer.rows_in(states, relation)[0]

    def moves_of(self, position: Relation) -> Iterator[Move]:
        """An episode's last state is no sample, so it may have two positions, or a symbol."""
        ends = zip(
            self.samples, *self.writer.rows(position), self.rows_after(position), strict=True
        )
        for number, (sample, before, after) in enumerate(ends):
            if sample.following and len(before) == 1 == len(after):
                (old,), (new,) = before, after
                if list(map(_is_number, old)) == list(map(_is_number, new)):
                    yield Move(number, unpack(sample.action)[0], old, new)

    @cached_property
    def movers(self) -> list[Relation]:
        """The one-of-a-kind facts that always hold of something, and that actions change."""
        lasting = self.writer.select(list(filter(self.is_fluent, self.singles)), all)
        return [it for it in lasting if self.writer.rows(it)[0] != self.rows_after(it)]

    def whole_places(self, relation: Relation) -> list[int]:
        """Those that hold whole numbers."""
        whole = self.numeric - self.measured
        return [place for place, kind in enumerate(relation.types) if kind in whole]

    def costs_beside(self, relation: Relation, places: Sequence[int]) -> list[Relation]:
        """These places of a relation, with each other one whose numbers could be what they cost."""
        others = (at for at, kind in enumerate(relation.types) if kind in self.numeric)
        costs = [relation.onto(*places, at) for at in others if at not in places]
        return self.writer.select(costs, _are_costs)

    @cached_property
    def concepts(self) -> Concepts:
        return Concepts(self)

    @cached_property
    def views(self) -> list[Relation]:
        """The facts, then each with one of its labels fixed, as in at(taxi,A)."""
        views = [
            fact.fixing(place, label)
            for fact, signature in zip(self.facts, self.declared.signatures.values(), strict=True)
            for place, labels in enumerate(signature.constants)
            if len(fact.types) > 1 and len(labels) <= self._most_labels(fact.types[place])
            for label in labels
        ]
        return self.facts + self.writer.distinct(views)

    def _most_labels(self, kind: str) -> int:
        return MAX_LABELS // 2 - 1 if kind in self.numeric else MAX_LABELS

    @cached_property
    def singles(self) -> list[Relation]:
        """The facts of which no state has two, such as where the agent is."""
        views = [view for view in self.views if view.types]
        singles = self.writer.select(views, _is_one_of_a_kind)
        whole = {view.literal.predicate for view in singles if view in self.facts}
        # A number picks out one fact only by chance: in a larger world it may not.
        return [
            view
            for view in singles
            if view in self.facts
            or not (view.literal.predicate in whole or any(map(_is_number, view.literal.args)))
        ]

    @cached_property
    def values(self) -> dict[str, set[Value]]:
        """Of each type."""
        values = defaultdict(set)
        for fact, rows in zip(self.facts, self.writer.rows(*self.facts), strict=True):
            for row in frozenset().union(*rows):
                for kind, value in zip(fact.types, row, strict=True):
                    values[kind].add(value)
        return values

    @cached_property
    def numeric(self) -> set[str]:
        return {kind for kind, values in self.values.items() if all(map(_is_number, values))}

    @cached_property
    def measured(self) -> set[str]:
        """The types with fractions, which never stand for objects."""
        return {it for it in self.numeric if any(isinstance(v, float) for v in self.values[it])}

    @cached_property
    def signed(self) -> set[str]:
        return {it for it in self.numeric if any(float(str(v)) < 0 for v in self.values[it])}

    @cached_property
    def chosen(self) -> list[str]:
        """The types that actions choose among."""
        return list(dict.fromkeys(kind for action in self.actions for kind in action.types))

    def some_action_takes(self, types: Iterable[str]) -> bool:
        wanted = list(types)
        return any(
            all(action.types.count(kind) >= wanted.count(kind) for kind in wanted)
            for action in self.actions
        )


def _is_one_of_a_kind(rows: Extension) -> bool:
    """A fact that comes and goes, but only ever of one object, would hold of more in a world that
    had more of them."""
    return is_single(rows) and (all(rows) or len(frozenset().union(*rows)) > 1)


def _are_costs(rows: Extension) -> bool:
    amounts = {float(str(row[-1])) for state in rows for row in state}
    return len(amounts) > 1 and min(amounts) >= 0 and is_function(rows) and not is_single(rows)


def _is_number(value: Value) -> bool:
    return isinstance(value, int | float)
