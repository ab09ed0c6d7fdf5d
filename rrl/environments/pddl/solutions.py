"""Good actions for small problems: from plan files, from a search, or by dynamic programming."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping, Sequence
from functools import lru_cache

from rrl.environments.pddl.domain import Domain
from rrl.environments.pddl.dynamics import Dynamics, State
from rrl.environments.pddl.problem import Problem
from rrl.environments.pddl.spaces import ProblemSpace, space_of
from rrl.search.reordering import could_come_first
from rrl.search.shortening import without_needless_steps
from rrl.search.solving import short_plan
from rrl.search.stochastic import DEAD_END, Lrtdp

WORK_PER_PROBLEM = 60_000
WORK_IN_ALL = 1_200_000
FAILURES_IN_A_ROW = 4  # after which larger problems are not tried
WEIGHTS = (1.5, 4.0)  # of the heuristic in dynamic programming, tried in turn


class Solution(ABC):
    """Knows what to do in some states of one problem."""

    steps: int  # enough for an episode

    @abstractmethod
    def action(self, state: State) -> bytes | None: ...

    def as_good(self, state: State) -> Sequence[bytes]:
        """All the actions that it knows to be equally good, if it knows of such things."""
        return ()

    def afresh(self) -> Solution:
        """Without what it has worked out for another run."""
        return self


class Plan(Solution):
    """Its steps may come in any order that leads to the same end."""

    def __init__(self, space: ProblemSpace, start: int, actions: Sequence[bytes]) -> None:
        self._space, self._start, self._actions = space, start, actions
        self.steps = len(actions)
        self._rests = {start: tuple(actions)}
        self._firsts: dict[int, list[bytes]] = {}

    def afresh(self) -> Solution:
        return Plan(self._space, self._start, self._actions)

    def action(self, state: State) -> bytes | None:
        return next(iter(self.as_good(state)), None)

    def as_good(self, state: State) -> Sequence[bytes]:
        space = self._space
        if (bits := space.encode(state)) in self._rests and bits not in self._firsts:
            rest = self._rests.pop(bits)
            self._firsts[bits] = could_come_first(space, bits, rest)
            for action in self._firsts[bits]:
                place = rest.index(action)
                self._rests.setdefault(
                    space.successor(bits, action), rest[:place] + rest[place + 1 :]
                )
        return self._firsts.get(bits, ())


class Policy(Solution):
    def __init__(self, space: ProblemSpace, solver: Lrtdp[int, bytes], start: int) -> None:
        self._space, self._actions = space, solver.policy(start)
        self.steps = min(round(4 * solver.value(start)), round(DEAD_END))

    def action(self, state: State) -> bytes | None:
        return self._actions.get(self._space.encode(state))


def trimmed(dynamics: Dynamics, problem: Problem, actions: Sequence[bytes]) -> Plan:
    """A given plan keeps its strategy, which may be easier to learn than a shorter one's."""
    space = space_of(dynamics, problem)
    return Plan(space, space.start, without_needless_steps(space, space.start, actions))


def solve(dynamics: Dynamics, state: State, budget: float) -> tuple[Solution | None, float]:
    """A solution from this state, if one was found, and the work that it took."""
    space = space_of(dynamics, state.problem)
    start = space.encode(state)
    if not dynamics.domain.is_probabilistic:
        plan, work = short_plan(space, start, budget)
        return Plan(space, start, plan) if plan else None, work
    work = 0
    for weight in WEIGHTS:
        solver = Lrtdp(space, weight)
        settled = solver.solve(start, 2 * budget)
        work += solver.work
        if settled:
            has_a_chance = 0 < solver.value(start) < DEAD_END
            return Policy(space, solver, start) if has_a_chance else None, work
    return None, work


class Solutions:
    """Solves problems from the smallest up, as far as a fixed amount of work goes.

    The first success shows that there is a guide; the rest can wait until it is used.
    """

    def __init__(self, domain: Domain, problems: Sequence[Problem]) -> None:
        self._dynamics = Dynamics(domain)
        starts = map(self._dynamics.start, sorted(problems, key=lambda problem: problem.size))
        self._pending = deque(start for start in starts if not start.solved)
        self._found: dict[Problem, Solution] = {}
        self._work_left, self._failures = float(WORK_IN_ALL), 0

    def __bool__(self) -> bool:
        while self._pending and not self._found:
            self._solve_next()
        return bool(self._found)

    def all(self) -> Mapping[Problem, Solution]:
        while self._pending:
            self._solve_next()
        return self._found

    def _solve_next(self) -> None:
        """With few problems each may take more work, and so may the first to be solved."""
        start, sharers = self._pending[0], max(4, len(self._pending)) if self._found else 4
        budget = min(self._work_left, max(WORK_PER_PROBLEM, self._work_left / sharers))
        solution, work = solve(self._dynamics, start, budget)
        self._pending.popleft()
        if solution:
            self._found[start.problem] = solution
        self._work_left -= work
        self._failures = 0 if solution else self._failures + 1
        if self._work_left <= 0 or self._failures == FAILURES_IN_A_ROW:
            self._pending.clear()


search_solutions = lru_cache(maxsize=8)(Solutions)
