"""Actions that name a cell by its coordinates, as in go(2,3) or go([2,3])."""

import itertools
from collections.abc import Iterator

from rrl.features.grids import AGREEMENT, MAX_STRIDE, NumberedGrid, Step
from rrl.features.relations import Relation, distance, letters
from rrl.features.survey import Survey
from rrl.features.things import placings, runs_of, things_in
from rrl.features.tuples import parts_of
from rrl.features.writer import one_of
from rrl.logic.facts import unpack
from rrl.logic.terms import Term, Value

AXES = 2


def offer_cells(survey: Survey) -> None:
    offered = {it for sample in survey.samples for it in unpack(sample.situation.actions)}
    for action in survey.actions:
        own = [it for it in offered if it.predicate == action.literal.predicate]
        if own and all(map(_cell_of, own)):
            _offer_surroundings(survey, action)
            for position in runs_of(AXES, survey.movers, survey.whole_places):
                _Addressed(survey, position, action).offer()
        elif len(action.types) == 1 + AXES and survey.whole_places(action)[-AXES:] == [1, 2]:
            _offer_for_several_movers(survey, action)


def _cell_of(action: Term) -> tuple[Value, ...]:
    cell = parts_of(action.args[0] if len(action.args) == 1 else Term("[]", action.args))
    return cell if len(cell) == AXES else ()


def _naming(action: Relation, cell: list[str]) -> str:
    """A goal that gives these variables the coordinates in the action's arguments."""
    if len(action.types) == 1:
        return ", ".join(f"nth1({place}, A, {it})" for place, it in enumerate(cell, 1))
    return ", ".join(f"{it} = {arg}" for it, arg in zip(cell, letters(AXES), strict=True))


def _offer_surroundings(survey: Survey, action: Relation) -> None:
    """How many of each thing lie in the four, or the eight, cells around."""
    writer, count = survey.writer, letters(len(action.types) + 1)[-1]
    things = things_in(survey, AXES, survey.whole_places)
    ways = {"beside": "abs(X - X1) + abs(Y - Y1)", "around": "max(abs(X - X1), abs(Y - Y1))"}
    for thing, (word, gap) in itertools.product(things, ways.items()):
        head = writer.name(f"count_{thing.name}_{word}", (*action.types, "count"))
        counted = f"aggregate_all(count, ({thing('X1', 'Y1')}, {gap} =:= 1), {count})"
        meaning = f"{count} counts each {thing.name} {word} that cell"
        writer.define(head, f"{_naming(action, ['X', 'Y'])}, {counted}", meaning=meaning)
        writer.declare_type(head)
        own = [f"+{name}" for name in letters(len(action.types))]
        writer.mode(f"{head(*own, '-Count')}, Count > {one_of(range(4))}", head)


def _offer_for_several_movers(survey: Survey, action: Relation) -> None:
    """In go(robot,2,3), whether that is nearer to a cell of the robot's own, or to some thing."""
    writer, here, goal = survey.writer, ["X1", "Y1"], ["X2", "Y2"]
    own = [it for it in placings(survey, AXES, survey.whole_places) if it.types == action.types]
    for position in filter(survey.is_fluent, own):
        targets = {f"its_{it.name}": it("A", *goal) for it in own if it != position}
        targets |= {it.name: it(*goal) for it in things_in(survey, AXES, survey.whole_places)}
        nearer = f"{distance(['B', 'C'], goal)} < {distance(here, goal)}"
        for name, target in targets.items():
            head = writer.name(f"nears_{name}", action.types)
            body = f"{position('A', *here)}, {target}, {nearer}"
            writer.offer(writer.define(head, body, meaning=f"B,C is nearer than A is to {target}"))


class _Addressed(NumberedGrid):
    """The action takes a mover to its cell."""

    def __init__(self, survey: Survey, position: Relation, action: Relation) -> None:
        self._action = action
        super().__init__(survey, position)
        self.move_types = action.types
        self.moves = [f"+{name}" for name in letters(len(action.types))]

    def _find_moves(self) -> dict[Value, Step]:
        moves = list(self._moves())
        steps = {step for step, has_arrived in moves if has_arrived and any(step)}
        if sum(has_arrived for _, has_arrived in moves) < AGREEMENT * len(moves):
            return {}
        near = sorted(step for step in steps if max(map(abs, step)) <= MAX_STRIDE)
        return {f"by_{x}_{y}".replace("-", "minus"): (x, y) for x, y in near}

    def _moves(self) -> Iterator[tuple[Step, bool]]:
        """Each step of the mover, and whether it ended on the cell that was named."""
        for _, taken, before, after in self.survey.moves_of(self.position):
            if taken.predicate == self._action.literal.predicate:
                yield self._difference(before, after), after == _cell_of(taken)

    def _ahead(self) -> str:
        return _naming(self._action, self.there)

    def _worth_offering(self, tests: list[Relation]) -> list[Relation]:
        """Their answers cannot be listed, so neither can they be compared."""
        return tests
