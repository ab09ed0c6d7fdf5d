"""Moves between cells: where each action takes the agent, and what lies there or that way.

A cell's coordinates are numbers, or objects with a relation for each direction.
"""

import itertools
import operator
import statistics
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from rrl.features.relations import Relation, distance, is_function, is_single, letters
from rrl.features.survey import Survey
from rrl.features.things import things_in
from rrl.features.writer import one_of
from rrl.logic.terms import Term, Value, write

MAX_DETOURS = 8
MAX_COSTS = 2
MAX_STRIDE = 2
AGREEMENT = 0.6  # the share of an action's moves that must be alike; the rest may be slips
_WAYS = {"more": 1, "less": -1}

Cell = tuple[Any, ...]
Step = tuple[Any, ...]  # for each axis, a number to add or a relation to follow; 0 for no change


def offer_grids(survey: Survey) -> None:
    for single in filter(survey.is_fluent, survey.singles):
        places = survey.whole_places(single)
        grid: _Grid
        if 1 <= len(places) <= 3:
            grid = NumberedGrid(survey, single.onto(*places))
        elif len(single.types) <= 3 and survey.numeric.isdisjoint(single.types):
            grid = _Linked(survey, single)
        elif 2 <= len(single.types) <= 3 and survey.measured.issuperset(single.types):
            grid = _Continuous(survey, single)
        else:
            continue
        grid.offer()


def _usual_steps(
    survey: Survey, position: Relation, explain: Callable[[int, Cell, Cell], Iterable[Step]]
) -> dict[Term, Step]:
    """How each action shifts a position, if some go different ways."""
    seen: dict[Term, Counter[Step]] = defaultdict(Counter)
    moves: Counter[Term] = Counter()
    for sample, taken, before, after in survey.moves_of(position):
        if len(taken.args) <= 1:
            seen[taken].update(explain(sample, before, after) if before != after else ())
            moves[taken] += before != after
    steps, still = {}, (0,) * len(position.types)
    for taken, counts in sorted(seen.items(), key=lambda pair: str(pair[0])):
        step, count = counts.most_common(1)[0] if counts else (still, 0)
        if count >= AGREEMENT * moves[taken]:
            steps[taken] = step
    moving = {step for step in steps.values() if any(step)}
    return steps if len(moving) > 1 and len(steps) > AGREEMENT * len(seen) else {}


class _Grid(ABC):
    """Tests take a move: the label of an action like go(north), or the name of one like north."""

    def __init__(self, survey: Survey, position: Relation) -> None:
        self.survey, self.writer, self.position = survey, survey.writer, position
        self.here, self.there, self.other = (letters(len(position.types), it) for it in "123")
        self.label_type, self._has_labels = "move", False
        self.steps = self._find_moves()
        self.move_types: tuple[str, ...] = (self.label_type,)
        self.moves = ["+Move" if self._has_labels else one_of(self.steps)]

    def _find_moves(self) -> dict[Value, Step]:
        steps = _usual_steps(self.survey, self.position, self._explain)
        moving = {action.predicate for action, step in steps.items() if any(step)}
        labelled = [it for it in self.survey.actions if it.types and it.literal.predicate in moving]
        if labelled and labelled[0].types[0] in set(self.position.types) - self.survey.numeric:
            return {}  # it names the place to go to, and no direction
        if labelled:
            self.label_type, self._has_labels = labelled[0].types[0], True
        return {
            action.args[0] if labelled else action.name: step
            for action, step in steps.items()
            if (action.args and action.predicate in moving) or not (labelled or action.args)
        }

    def _ahead(self) -> str:
        """A goal that gives the coordinates after the move."""
        return self._shifted("A", self.here, self.there)

    def _worth_offering(self, tests: list[Relation]) -> list[Relation]:
        return self.writer.distinct(tests)

    @abstractmethod
    def _explain(self, sample: int, before: Cell, after: Cell) -> Iterable[Step]:
        """The steps that lead from one cell to another."""

    @abstractmethod
    def _define_shift(self) -> Relation: ...

    @abstractmethod
    def _shifted(self, move: str, start: list[str], end: list[str]) -> str: ...

    @abstractmethod
    def _back(self, end: list[str], start: list[str], things: list[Relation]) -> str:
        """A goal that finds the cells from which some move leads to a given one."""

    @abstractmethod
    def _axes(self, relation: Relation) -> list[int]:
        """The places of a relation that hold coordinates."""

    def offer(self) -> None:
        if not self.steps:
            return
        self.survey.cells.add(self.position.types)
        self.shift = self._define_shift()
        things = things_in(self.survey, len(self.here), self._axes, besides=[self.position])
        for test in self._worth_offering(self._all_tests(things)):
            self.writer.declare_type(test)
            self.writer.mode(test(*self.moves), test)

    def _all_tests(self, things: list[Relation]) -> list[Relation]:
        self.back = self._back(letters(len(self.here), "0"), letters(len(self.here)), things)
        tests = [test for thing in things for test in self._tests(thing)]
        several = self.writer.select(things, lambda rows: not is_single(rows))
        if len(self.here) > 1:
            pairs = [pair for pair in itertools.product(things, several) if pair[0] != pair[1]]
            pairs.sort(key=lambda pair: pair[0] in several)
            tests += [self._on_the_way(*pair) for pair in pairs[:MAX_DETOURS]]
        for cost in list(self._costs())[:MAX_COSTS]:
            tests += [self._cheapest(thing, cost) for thing in things if thing.name != cost.name]
        return tests

    def _costs(self) -> Iterator[Relation]:
        """Numbers that facts give to cells."""
        for fact in self.survey.facts:
            if len(places := self._axes(fact)[: len(self.here)]) == len(self.here):
                name = fact.onto(*places).name
                for cost in self.survey.costs_beside(fact, places):
                    yield self.writer.positive(cost._replace(name=name))

    def _cheapest(self, target: Relation, cost: Relation) -> Relation:
        own, name = letters(len(self.here)), f"{target.name}_by_{cost.name}"
        head = self.writer.name(f"cost_to_{name}", (*self.position.types, "cost"))
        step = f"{self.back}, {cost(*letters(len(own), '0'), 'W')}"
        total = self.writer.distances(head, target(*own), step, "W")
        ahead = f"{total(*self.here, 'N')}, {total(*self.there, 'M')}, {cost(*self.there, 'W')}"
        meaning = f"begins the way to some {target.name} with the least {cost.name} in all"
        return self._test(f"cheapest_to_{name}", f"{ahead}, M + W =< N", meaning)

    def _test(self, name: str, body: str, meaning: str, size: int = 1) -> Relation:
        head = self.writer.name(name, self.move_types, size)
        ahead = f"{self.position(*self.here)}, {self._ahead()}"
        return self.writer.define(head, f"{ahead}, {body}", meaning=f"the move A {meaning}")

    def _tests(self, thing: Relation) -> Iterator[Relation]:
        yield self._test(f"enters_{thing.name}", thing(*self.there), f"ends on some {thing.name}")
        yield self._nears(thing)
        if len(self.here) > 1:  # what moves may be about to get there
            for way, beyond in self._surroundings():
                body = f"{beyond}, {thing(*self.other)}"
                meaning = f"ends where {write(way)} leads to some {thing.name}"
                yield self._test(f"ends_with_{thing.name}_{way}", body, meaning, 2)

    def _surroundings(self) -> Iterator[tuple[Value, str]]:
        """Each direction, and a goal that finds the cell which lies that way after the move."""
        for move, step in self.steps.items():
            if any(step):
                yield move, self._shifted(write(move), self.there, self.other)

    def _nears(self, thing: Relation) -> Relation:
        return self._on_the_way(thing, None)

    def _on_the_way(self, target: Relation, obstacle: Relation | None) -> Relation:
        own, name, step = letters(len(self.here)), target.name, self.back
        meaning = f"begins a shortest way to some {target.name}"
        if obstacle:
            name, step = f"{name}_avoiding_{obstacle.name}", f"{step}, \\+ {obstacle(*own)}"
            meaning += f" that avoids each {obstacle.name}"
        head = self.writer.name(f"steps_to_{name}", (*self.position.types, "steps"))
        steps = self.writer.distances(head, target(*own), step)
        body = f"{steps(*self.here, 'N')}, {steps(*self.there, 'M')}, M < N"
        return self._test(f"nears_{name}", body, meaning, 2 if obstacle else 1)


class NumberedGrid(_Grid):
    is_continuous = False

    def _explain(self, sample: int, before: Cell, after: Cell) -> Iterable[Step]:
        step = self._difference(before, after)
        return [step] if max(map(abs, step)) <= MAX_STRIDE else []

    @staticmethod
    def _difference(before: Cell, after: Cell) -> Step:
        return tuple(map(operator.sub, after, before, strict=True))

    def _surroundings(self) -> Iterator[tuple[Value, str]]:
        """Other things may go in directions that no action does."""
        yield from super()._surroundings()
        for axis, (word, by) in itertools.product(range(len(self.here)), _WAYS.items()):
            step = tuple(by * (each == axis) for each in range(len(self.here)))
            if step not in self.steps.values():
                sums = zip(self.other, self.there, step, strict=True)
                yield f"{word}_{'xyz'[axis]}", ", ".join(f"{a} is {b} + {n}" for a, b, n in sums)

    def _define_shift(self) -> Relation:
        shift = self.writer.name("shift", (self.label_type, *self.position.types))
        rows = (shift(write(move), *map(str, step)) for move, step in self.steps.items())
        return self.writer.define_by(shift, *(f"{row}." for row in rows))

    def _shifted(self, move: str, start: list[str], end: list[str], sign: str = "+") -> str:
        sums = (f"{new} is {old} {sign} By{old}" for old, new in zip(start, end, strict=True))
        return ", ".join([self.shift(move, *(f"By{old}" for old in start)), *sums])

    def _back(self, end: list[str], start: list[str], things: list[Relation]) -> str:
        """Within the box around all that has coordinates."""
        goals = [self._shifted("_", end, start, "-")]
        for axis, name in enumerate(start):
            kind = self.position.types[axis : axis + 1]
            used = self.writer.name(f"coordinate_{axis + 1}", kind)
            parts = (it.onto(axis)("A") for it in (self.position, *things))
            self.writer.define(used, *parts, tabled=True)
            ends = self.writer.name(f"range_{axis + 1}", kind * 2)
            lowest = f"{used('A')}, \\+ ({used('C')}, C < A)"
            highest = f"{used('B')}, \\+ ({used('D')}, D > B)"
            self.writer.define(ends, f"{lowest}, {highest}", tabled=True)
            low, high = f"Low{name}", f"High{name}"
            goals.append(f"{ends(low, high)}, {low} =< {name}, {name} =< {high}")
        return ", ".join(goals)

    def _axes(self, relation: Relation) -> list[int]:
        return self.survey.whole_places(relation)

    def _nears(self, thing: Relation) -> Relation:
        gap = partial(distance, is_straight=self.is_continuous)
        rival = letters(len(self.here), "4")
        nearer = f"{thing(*rival)}, {gap(self.here, rival)} =< {gap(self.there, self.other)}"
        body = f"{thing(*self.other)}, {gap(self.there, self.other)} < {gap(self.here, self.other)}"
        meaning = f"gets nearer to the nearest {thing.name}"
        return self._test(f"nears_{thing.name}", f"{body}, \\+ ({nearer})", meaning)


class _Continuous(NumberedGrid):
    """Its steps are rounded to the usual stride."""

    is_continuous = True

    def __init__(self, survey: Survey, position: Relation) -> None:
        changes = (self._difference(it.before, it.after) for it in survey.moves_of(position))
        strides = [max(map(abs, change)) for change in changes if any(change)] or [1]
        self._stride = float(f"{statistics.median(strides):.2g}")
        super().__init__(survey, position)

    def _explain(self, sample: int, before: Cell, after: Cell) -> Iterable[Step]:
        strides = (round(change / self._stride) for change in self._difference(before, after))
        return [tuple(self._stride * count for count in strides)]

    def _axes(self, relation: Relation) -> list[int]:
        return [at for at, kind in enumerate(relation.types) if kind in self.survey.measured]

    def _all_tests(self, things: list[Relation]) -> list[Relation]:
        return list(map(self._nears, things))


class _Linked(_Grid):
    def __init__(self, survey: Survey, position: Relation) -> None:
        pairs = [(kind, kind) for kind in position.types]
        fixed = [it for it in survey.facts if it.types in pairs and not survey.is_fluent(it)]
        either_way = [*fixed, *(it.onto(1, 0) for it in fixed)]
        self._directions = survey.writer.select(either_way, is_function)
        super().__init__(survey, position)

    def _explain(self, sample: int, before: Cell, after: Cell) -> Iterable[Step]:
        known = list(zip(self._directions, self.writer.rows(*self._directions), strict=True))
        by_axis: list[list[Any]] = [
            [0] if old == new else [it for it, rows in known if (old, new) in rows[sample]]
            for old, new in zip(before, after, strict=True)
        ]
        return itertools.product(*by_axis)

    def _define_shift(self) -> Relation:
        shift = self.writer.name("leads", (self.label_type, *self.position.types * 2))
        rules = []
        for move, step in self.steps.items():
            axes = zip(step, self.here, self.there, strict=True)
            body = ", ".join(way(old, new) if way else f"{new} = {old}" for way, old, new in axes)
            rules.append(f"{shift(write(move), *self.here, *self.there)} :- {body}.")
        return self.writer.define_by(shift, *rules)

    def _shifted(self, move: str, start: list[str], end: list[str]) -> str:
        return self.shift(move, *start, *end)

    def _back(self, end: list[str], start: list[str], things: list[Relation]) -> str:
        return self._shifted("_", start, end)

    def _axes(self, relation: Relation) -> list[int]:
        places = [at for at, kind in enumerate(relation.types) if kind in self.position.types]
        types = tuple(relation.types[at] for at in places)
        is_of_cells = types == self.position.types * (len(types) // len(self.here))
        ways = {way.literal.predicate for step in self.steps.values() for way in step if way}
        return places if is_of_cells and relation.literal.predicate not in ways else []
