"""Query packs: candidate tests that begin alike are solved together, as in Tilde.

A pack's code sets an outcome to 1 for each test that holds, and succeeds while any is still 0.
"""

from collections.abc import Hashable, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

from rrl.logic import machine
from rrl.logic.compiler import NOTHING, Compiler, Label
from rrl.logic.goals import Comparison, Goal, Lookup, next_goal, smallest_parts_first
from rrl.logic.image import Image
from rrl.logic.terms import Var, substitute, variables

MAX_SHARED_GOALS = 10


class Pack(NamedTuple):
    address: int
    outcomes: list[int]  # a cell for each test


@dataclass(slots=True)
class _Query:
    """What is left to solve of one test."""

    number: int
    goals: list[Goal]
    bound: Set[Var]
    cells: dict[Var, int]


class _Step(NamedTuple):
    goal: Lookup | Comparison
    outputs: list[Var]  # if it has any, later goals are tried on each of its solutions


class PackCompiler(Compiler):
    def __init__(self, image: Image, shared: Mapping[Var, int]) -> None:
        super().__init__(image, shared)
        self._outcomes: dict[int, int] = {}  # by test; those that share goals lie side by side
        self._first_outcome = 0

    def pack(self, tests: Sequence[list[Goal]]) -> Pack:
        address = self.image.add([0] * (machine.PACK_WORDS + len(tests)))
        self._first_outcome = address + machine.PACK_WORDS
        bound = frozenset(self.cells)
        self._queries([_Query(n, goals, bound, dict(self.cells)) for n, goals in enumerate(tests)])
        undecided = Label()
        self.emit(machine.IF_ANY_ZERO, undecided, self._first_outcome, self._next_outcome)
        self.emit(machine.FAIL)
        self.here(undecided)
        self.emit(machine.SUCCEED)
        entry = self.finish()
        self.image.memory[address + machine.ENTRY] = entry
        self.image.memory[address + machine.TESTS] = len(tests)
        return Pack(address, [self._outcomes[number] for number in range(len(tests))])

    @property
    def _next_outcome(self) -> int:
        return self._first_outcome + len(self._outcomes)

    def _queries(self, queries: list[_Query], depth: int = 0) -> None:
        alike: dict[Hashable, list[tuple[_Query, _Step]]] = {}
        for query in queries:
            if depth < MAX_SHARED_GOALS and (step := _first_step(query)):
                alike.setdefault(_likeness(query, step), []).append((query, step))
            else:
                self._alone(query)
        for sharing in alike.values():
            if len(sharing) > 1:
                self._together(sharing, depth)
            else:
                self._alone(sharing[0][0])

    def _alone(self, query: _Query) -> None:
        outcome = self._outcomes[query.number] = self._next_outcome
        self.cells, done = query.cells, Label()
        if not all(isinstance(goal, Comparison) for goal in query.goals):  # worth skipping
            self.emit(machine.SAME, done, outcome, self.cell(0))
        self.conjunction(query.goals, query.bound, NOTHING, done)
        self.emit(machine.MOVE, outcome, machine.ONE)
        self.here(done)

    def _together(self, sharing: list[tuple[_Query, _Step]], depth: int) -> None:
        leader, (goal, outputs) = sharing[0]
        self.cells, done, first = leader.cells, Label(), self._next_outcome
        redo = self.goal(goal, leader.bound, frozenset(outputs), done)
        cells = [self.cell(variable) for variable in outputs]
        for query, step in sharing:
            query.goals = [other for other in query.goals if other is not step.goal]
            query.bound = query.bound | step.goal.variables
            query.cells.update(zip(step.outputs, cells, strict=True))
        self._queries([query for query, _ in sharing], depth + 1)
        if outputs:
            self.emit(machine.IF_ANY_ZERO, redo, first, self._next_outcome)
        self.here(done)


def _first_step(query: _Query) -> _Step | None:
    """The goal that a test would start with, unless sharing it could cost the test more tries."""
    if not query.goals:
        return None
    part, *others = smallest_parts_first(query.goals, query.bound)
    goal = next_goal(part, query.bound, NOTHING)
    if not isinstance(goal, Lookup | Comparison) or (others and len(part) > 1):
        return None
    free = [variable for variable in variables(goal.term) if variable not in query.bound]
    return _Step(goal, free if len(part) > 1 else [])


def _likeness(query: _Query, step: _Step) -> Hashable:
    """Equal for steps that differ only in the names of their variables."""
    names = {
        variable: Var(f"cell {query.cells[variable]}" if variable in query.bound else f"new {n}")
        for n, variable in enumerate(variables(step.goal.term))
    }
    return substitute(step.goal.term, names), len(step.outputs)
