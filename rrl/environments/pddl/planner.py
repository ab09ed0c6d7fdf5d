"""A learned policy as a planner, with a search for where it fails."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from random import Random

from rrl.environments.base import Play, ValueEnvironment, ValuePlay
from rrl.environments.pddl.dynamics import Dynamics, State
from rrl.environments.pddl.plans import plan_cost, write_plan
from rrl.environments.pddl.plays import PromptedPlay
from rrl.environments.pddl.spaces import space_of
from rrl.logic.facts import Situation
from rrl.search.best_first import BestFirst
from rrl.search.shortening import with_shortcuts, without_needless_steps
from rrl.search.solving import improved

Follow = Callable[[Sequence[Play], Random], Iterator[None]]
"""Follows a policy, and pauses after each step."""

SEARCH_SECONDS = 60.0  # where no time limit is given
SHORTENING_SECONDS = 15.0
SPARE_STEPS = 1000  # that a policy may take without meeting a new goal, besides two episodes' worth
PATIENCE = 0.3  # the share of the time limit for which a policy may go without meeting a new goal
LEADER_SHARE = 0.7  # of the time, for the search that has come nearer to the goal
MAX_STATE_BYTES = 2**31  # of all the states that the searches remember
WORK_TO_IMPROVE = 100_000
_TURN = 2000  # the work between two looks at the clock
_FORGOTTEN = Situation(b"")


class Planner:
    def __init__(
        self,
        world: ValueEnvironment[State],
        dynamics: Dynamics,
        start: State,
        follow: Follow,
        deadline: float,
        report: Callable[[str], None],
    ) -> None:
        self._world, self._dynamics, self._start = world, dynamics, start
        self._follow, self._deadline, self._report = follow, deadline, report
        self._space = space_of(dynamics, start.problem)
        self._rng = Random(0)

    def plan(self, max_steps: int | None, search: bool) -> str | None:
        path, failure = self._policy_path(self._world.play_from(self._start), max_steps, search)
        if not failure:
            self._report("The policy reached the goal, with no search.")
            return self._written(path)
        self._report(f"The policy {failure}.")
        if not search:
            return None
        if self._deadline == math.inf:
            self._deadline = time.monotonic() + SEARCH_SECONDS
        prompted = PromptedPlay(self._world, self._space, self._start)
        other, failure = self._policy_path(prompted, max_steps, impatient=True)
        if not failure:
            self._report("With a heuristic for where no rule applies, it reached the goal.")
            return self._written(other)
        found = self._search(path, max_steps + 1 if max_steps else math.inf)
        return None if found is None else self._written(found)

    def _seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def _policy_path(
        self, play: ValuePlay[State], max_steps: int | None, impatient: bool
    ) -> tuple[list[bytes], str]:
        """Its actions, and why they do not reach the goal. Then they stop where it came nearest."""
        steps, wanted = play.episode.steps, self._start.problem.wanted
        leeway = SPARE_STEPS + 2 * play.limit
        play.limit = max_steps or leeway
        patience = PATIENCE * self._seconds_left() if impatient else math.inf
        fewest, useful, since = len(wanted - self._start.atoms), 0, time.monotonic()
        failure = "met a dead end"
        for _ in self._follow([play], self._rng):
            if steps:  # a long episode's situations would fill the memory
                steps[-1] = steps[-1]._replace(situation=_FORGOTTEN)
            if (unmet := len(wanted - play.state.atoms)) < fewest:
                fewest, useful, since = unmet, len(steps), time.monotonic()
                play.limit = max_steps or useful + leeway
            if self._seconds_left() < 0 or time.monotonic() - since > patience:
                failure = "ran out of time"
                break
        path = [step.action for step in steps]
        if play.state.solved:
            return path, ""
        failure = "met the step limit" if len(steps) >= play.limit else failure
        return path[:useful], f"{failure} after {len(steps):,} steps"

    def _advice(self, state: int) -> list[bytes]:
        play: ValuePlay[State] = self._world.play_from(self._space.decode(state))
        next(self._follow([play], self._rng), None)
        return [step.action for step in play.episode.steps]

    def _search(self, path: list[bytes], bound: float) -> list[bytes] | None:
        """Two searches take turns. One goes on from the policy's path, and prefers its actions.
        The other ignores the policy, which may be of no use."""
        space = self._space
        if self._seconds_left() <= 0:
            return None
        guided = BestFirst(space, space.start, bound=bound, advice=self._advice)
        guided.seed(path, self._in_time)
        plain = BestFirst(space, space.start, bound=bound)
        spent = {guided: 0.0, plain: 0.0}
        while (left := self._seconds_left()) > 0:
            if sum(len(each.depths) for each in spent) * space.state_bytes > MAX_STATE_BYTES:
                self._report("The search ran out of memory.")
                return None
            leader, other = sorted([plain, guided], key=lambda search: search.nearest)
            turn = leader if spent[leader] <= LEADER_SHARE * sum(spent.values()) else other
            found = turn.run(_TURN / 20 if turn is guided else _TURN)
            spent[turn] += left - self._seconds_left()
            if found is not None:
                guide = "that the policy guided" if turn is guided else "without the policy"
                self._report(f"A search {guide} reached the goal.")
                return improved(space, space.start, found, WORK_TO_IMPROVE, self._in_time)[0]
            if turn.exhausted:
                within = " within the step limit" * (bound < math.inf)
                self._report(f"The search tried every state, and found no plan{within}.")
                return None
        self._report("The search ran out of time.")
        return None

    def _in_time(self) -> bool:
        return self._seconds_left() > 1

    def _written(self, plan: list[bytes]) -> str:
        """Fewer steps may cost more, and then the plan stays as it is."""
        space, problem = self._space, self._start.problem
        self._deadline = min(self._deadline, time.monotonic() + SHORTENING_SECONDS)
        trimmed = without_needless_steps(space, space.start, plan, self._in_time)
        plans = [with_shortcuts(space, space.start, trimmed, self._in_time), trimmed, plan]
        best = min(plans, key=lambda each: plan_cost(self._dynamics, problem, each))
        if len(best) < len(plan):
            self._report(
                f"Dropping needless steps shortened it from {len(plan):,} to {len(best):,}."
            )
        return write_plan(self._dynamics, problem, best)
