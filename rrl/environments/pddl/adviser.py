"""The guide of PDDL problems: it shows their solutions, and the way out of a learner's loops."""

from collections import Counter, deque
from collections.abc import Callable, Mapping
from random import Random
from weakref import WeakKeyDictionary

from rrl.environments.base import Episode, Guide, ValueEnvironment, ValuePlay
from rrl.environments.pddl.actions import unpacked
from rrl.environments.pddl.dynamics import Dynamics, State
from rrl.environments.pddl.problem import Problem
from rrl.environments.pddl.solutions import WORK_PER_PROBLEM, Solution, solve
from rrl.logic.facts import Fact, split

LOOP = 3  # visits to one state
WORK_PER_LOOP, WORK_PER_EPISODE = 4_000, 1_000  # so that later loops get their turn too


class Adviser:
    """Follows a problem's solution, and solves anew from any state that it does not cover."""

    def __init__(
        self,
        world: ValueEnvironment[State],
        dynamics: Dynamics,
        solutions: Callable[[], Mapping[Problem, Solution]],
    ) -> None:
        self._world, self._dynamics, self._solutions = world, dynamics, solutions
        self._detours: WeakKeyDictionary[ValuePlay[State], Solution | None] = WeakKeyDictionary()
        self._loops: deque[State] = deque(maxlen=8)
        self._work_left = 0.0

    @property
    def guide(self) -> Guide:
        return Guide(self.begin, self.advise, self.as_good, self.hear_of)

    def hear_of(self, episode: Episode) -> None:
        """A learner's own mistakes lead to states that no plan shows (Ross and others 2011)."""
        problem = episode.start.problem
        if problem in self._solutions() and not self._dynamics.domain.is_probabilistic:
            visits = Counter(step.situation.facts for step in episode.steps)
            for facts, count in visits.most_common(2):
                if count >= LOOP:
                    self._loops.append(self._dynamics.state(problem, frozenset(split(facts))))

    def begin(self, rng: Random) -> ValuePlay[State]:
        self._work_left += WORK_PER_EPISODE
        while self._loops and self._work_left > 0:
            solution, work = solve(self._dynamics, state := self._loops.pop(), WORK_PER_LOOP)
            self._work_left -= work
            if solution:
                return self._play(state, solution)
        # Each problem gets as many steps as any other: long plans are the least thought out.
        known = list(self._solutions().items())
        problem, solution = rng.choices(known, [1 / max(it.steps, 1) for _, it in known])[0]
        return self._play(self._dynamics.start(problem), solution)

    def _play(self, start: State, solution: Solution) -> ValuePlay[State]:
        play = self._world.play_from(start)
        play.limit, self._detours[play] = max(play.limit, solution.steps), solution
        return play

    def advise(self, play: ValuePlay[State], rng: Random) -> Fact:
        state, detours = play.state, self._detours
        for solution in filter(None, (detours.get(play), self._solutions().get(state.problem))):
            if action := solution.action(state):
                return unpacked(action)
        if detours.get(play, True):  # one failure is enough for an episode
            detours[play] = solve(self._dynamics, state, WORK_PER_PROBLEM)[0]
        action = detour.action(state) if (detour := detours[play]) else None
        return unpacked(action) if action else rng.choice(play.actions)

    def as_good(self, play: ValuePlay[State]) -> list[Fact]:
        solution = self._detours.get(play)
        return [*map(unpacked, solution.as_good(play.state))] if solution else []
