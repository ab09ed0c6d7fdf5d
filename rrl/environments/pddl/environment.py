"""PDDL problems as episodes."""

import math
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from random import Random
from typing import Annotated, Any

from pydantic import Field

from rrl.environments.base import Episode, Guide, ValueEnvironment, ValuePlay
from rrl.environments.overlap import overlap
from rrl.environments.pddl.actions import Actions
from rrl.environments.pddl.adviser import Adviser
from rrl.environments.pddl.bias import declarations
from rrl.environments.pddl.domain import read_domain
from rrl.environments.pddl.dynamics import Dynamics, State
from rrl.environments.pddl.planner import Follow, Planner
from rrl.environments.pddl.plans import problem_of, read_plan
from rrl.environments.pddl.plays import Attempt, CertainPlay, PddlPlay
from rrl.environments.pddl.problem import Problem, read_problems
from rrl.environments.pddl.solutions import Solution, search_solutions, trimmed
from rrl.environments.pddl.twins import twins_if_needed
from rrl.errors import InputError
from rrl.features import Declared, Sample
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, pack_fact, unpack
from rrl.logic.terms import Term, conjunction
from rrl.settings import SourceFile, source_files
from rrl.task import TaskSettings

MAX_TRIES = 5  # the most by which unreliable actions multiply the default step limit


class PddlSettings(TaskSettings):
    domain: SourceFile
    problems: Annotated[tuple[SourceFile, ...], source_files("*.pddl"), Field(min_length=1)]
    max_steps: int | None = Field(None, ge=1)  # by default, it grows with each problem


class Pddl(ValueEnvironment[State]):
    """Each episode is one of the problems. Unless they state rewards, the goal earns 1."""

    Settings = PddlSettings
    settings: PddlSettings
    guide_may_show_more = False  # a domain declares everything

    def __init__(self, settings: PddlSettings) -> None:
        super().__init__(settings)
        self.domain = read_domain(settings.domain)
        self.dynamics = Dynamics(self.domain)
        self.problems = tuple(p for f in settings.problems for p in read_problems(self.domain, f))
        if not self.problems:
            raise InputError(f"{settings.problems[0].name} holds only a domain, and no problem")
        self._starts = {problem: self.dynamics.start(problem) for problem in self.problems}
        self._by_size = sorted(self.problems, key=lambda problem: problem.size)
        self._twins = cache(lambda problem: twins_if_needed(self.dynamics, self._starts[problem]))
        self._skipped_plans: list[str] = []
        self._has_goals = all(problem.has_goal for problem in self.problems)
        self._pays_rewards = any(problem.pays_rewards for problem in self.problems)
        self.score_name = "Share solved" if self._has_goals else "Total reward"

    def score_name_after(self, training: Pddl) -> str:
        which = overlap(training.settings.problems, self.settings.problems)
        return f"{self.score_name}, on {which} problems"

    def bias(self) -> Bias:
        given = self.settings.bias
        if given is None:
            return super().bias()
        return Bias(f"{given.text}\n{self.domain.rules}", given.name)

    def declared(self, samples: Sequence[Sample]) -> Declared:
        return declarations(self.domain, self.problems)

    def notes(self) -> list[str]:
        notes = []
        if any(problem.has_costs for problem in self.problems):
            notes.append("action costs are added up in plans, but learning counts only the steps")
        if self._skipped_plans:
            notes.append(f"plans with no problem are skipped: {', '.join(self._skipped_plans)}")
        return notes

    def reset(self, rng: Random) -> State:
        """Larger problems come more often, as they show more of a policy's faults."""
        (problem,) = rng.choices(self._by_size, range(1, len(self._by_size) + 1))
        return self._starts[problem]

    def test_starts(self, count: int, rng: Random) -> list[State]:
        """Each problem once, or where outcomes are random, equally often."""
        starts = list(self._starts.values())
        if count < len(starts):
            return rng.sample(starts, count)
        times = count // len(starts) if self.domain.is_probabilistic else 1
        return [start for start in starts for _ in range(times)]

    def play_from(self, start: State) -> ValuePlay[State]:
        if self.domain.is_probabilistic or self._pays_rewards:  # then cycles may pay
            return PddlPlay(self, start, self.step_limit(start))
        return CertainPlay(self, self.dynamics, start, self.step_limit(start))

    def facts(self, state: State) -> list[Term]:
        return unpack(state.facts + state.problem.static)

    def actions(self, state: State) -> Actions:
        lister = self._twins(state.problem) or self.dynamics
        return Actions() if state.solved else lister.legal(state)

    def observe(self, state: State) -> tuple[Situation, Actions]:
        actions = self.actions(state)
        return Situation(state.facts, actions.packed, len(actions), state.problem.static), actions

    def step(self, state: State, action: Any, rng: Random) -> tuple[State, float, bool, bool]:
        after, reward = self.dynamics.sample(state, pack_fact(action), rng)
        return after, reward + after.solved * state.problem.goal_reward, after.solved, False

    def step_limit(self, start: State) -> int:
        usual = (20 + 4 * start.problem.size) * min(self.domain.tries, MAX_TRIES)
        return self.settings.max_steps or math.ceil(usual)

    def measures(self, episode: Episode) -> dict[str, float]:
        total = math.fsum(step.reward for step in episode.steps)
        assert isinstance(episode, Attempt)
        measures = {"score": float(episode.solved) if self._has_goals else total}
        measures["steps"] = len(episode.steps)
        return measures | {"total_reward": total} if self._pays_rewards else measures

    def describe(self, episode: Episode) -> dict[str, Any]:
        start = episode.start
        return {
            "problem": start.problem.name,
            "start": [str(fact) for fact in unpack(start.facts)],
            "goal": str(conjunction(start.problem.goal)),
        }

    def guide(self, plans: Sequence[SourceFile] = ()) -> Guide:
        solutions = self._given_solutions(plans) if plans else self._searched_solutions()
        return Adviser(self, self.dynamics, solutions).guide

    def _searched_solutions(self) -> Callable[[], Mapping[Problem, Solution]]:
        if not self._has_goals:
            raise InputError("the guide needs problems with a :goal; remove the guidance block")
        small = tuple(problem for problem in self.problems if not self._twins(problem))
        if not (solutions := search_solutions(self.domain, small)):
            raise InputError(
                "the search solved none of the problems; add some smaller ones"
                + ", or give plan files as guidance.plans" * (not self.domain.is_probabilistic)
            )
        return cache(lambda: {problem: it.afresh() for problem, it in solutions.all().items()})

    def _given_solutions(
        self, files: Sequence[SourceFile]
    ) -> Callable[[], Mapping[Problem, Solution]]:
        if self.domain.is_probabilistic:
            raise InputError("a plan cannot guide random actions; write `guidance: {}`")
        plans: dict[Problem, list[bytes]] = {}
        self._skipped_plans = []
        for file in files:
            problem = problem_of(file.name, self.problems)
            if problem is None:
                self._skipped_plans.append(file.name)
            elif plan := read_plan(self.dynamics, problem, file):
                plans[problem] = min(plans.get(problem, plan), plan, key=len)
        if not plans:
            raise InputError("no plan has a problem: p01.plan or p01/sas_plan guides p01.pddl")
        small = [each for each in self.problems if each in plans and not self._twins(each)]
        if not small:
            raise InputError("the problems that have plans are too large to learn from")
        return cache(lambda: {each: trimmed(self.dynamics, each, plans[each]) for each in small})

    @staticmethod
    def plan(
        settings: PddlSettings,
        follow: Follow,
        file: SourceFile,
        max_steps: int | None = None,
        *,
        search: bool = True,
        time_limit: float = math.inf,
        report: Callable[[str], None] = lambda _: None,
    ) -> str | None:
        """A plan in the competitions' format. `report` is told how it was found, or why not."""
        deadline = time.monotonic() + time_limit
        world = Pddl(settings.model_copy(update={"problems": (file,)}))
        if world.domain.is_probabilistic or not world._has_goals:
            reason = (
                "has probabilistic effects" if world.domain.is_probabilistic else "has no goal here"
            )
            raise InputError(
                f"the domain {world.domain.name} {reason}, so no plan can be written down; "
                "use `rrl play` or `rrl evaluate`"
            )
        if len(world.problems) > 1:
            raise InputError(f"{file.name} holds {len(world.problems)} problems; a plan is for one")
        (start,) = world._starts.values()
        return Planner(world, world.dynamics, start, follow, deadline, report).plan(
            max_steps, search
        )
