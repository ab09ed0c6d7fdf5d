"""PDDL problems as episodes, and a learned policy as a planner."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from random import Random
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from rrl.compilation import Floats
from rrl.environments.base import Episode, Guide, ValueEnvironment, ValuePlay
from rrl.environments.pddl.bias import derived_bias
from rrl.environments.pddl.domain import read_domain
from rrl.environments.pddl.dynamics import Actions, Dynamics, State
from rrl.environments.pddl.plans import Plan, read_plan, search_plans, write_plan
from rrl.environments.pddl.problem import Problem, read_problem
from rrl.errors import InputError
from rrl.learner import Learner
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, unpack
from rrl.logic.terms import Term, conjunction
from rrl.settings import SourceFile, source_files
from rrl.task import TaskSettings


class PddlSettings(TaskSettings):
    domain: SourceFile
    problems: Annotated[tuple[SourceFile, ...], source_files("*.pddl"), Field(min_length=1)]
    max_steps: int | None = Field(None, ge=1)  # by default, it grows with each problem


class Pddl(ValueEnvironment[State]):
    """Each episode is one of the problems. The only reward is 1, on reaching the goal."""

    Settings = PddlSettings
    settings: PddlSettings
    noisy = False

    def __init__(self, settings: PddlSettings) -> None:
        super().__init__(settings)
        self.domain = read_domain(settings.domain)
        self.dynamics = Dynamics(self.domain)
        files = [file for file in settings.problems if file.text != settings.domain.text]
        if not files:
            raise InputError(f"problems names only the domain, {settings.domain.name}")
        self.problems = tuple(read_problem(self.domain, file) for file in files)
        self._starts = {problem: self.dynamics.start(problem) for problem in self.problems}
        self._skipped_plans: list[str] = []

    def bias(self) -> Bias:
        given = self.settings.bias
        if given is None:
            return self.default_bias()
        return Bias(f"{given.text}\n{self.domain.rules}", given.name)

    def default_bias(self) -> Bias:
        return Bias(derived_bias(self.domain, self.problems), "the derived bias")

    @staticmethod
    def plan(
        settings: PddlSettings, learner: Learner, problem: SourceFile, max_steps: int | None = None
    ) -> str | None:
        return find_plan(learner, settings, problem, max_steps)

    def notes(self) -> list[str]:
        notes = []
        if any(problem.has_costs for problem in self.problems):
            notes.append("action costs are added up in plans, but learning counts only the steps")
        if self._skipped_plans:
            notes.append(f"plans with no problem are skipped: {', '.join(self._skipped_plans)}")
        return notes

    def reset(self, rng: Random) -> State:
        return self._starts[rng.choice(self.problems)]

    def test_starts(self, count: int, rng: Random) -> list[State]:
        starts = list(self._starts.values())
        return starts if count >= len(starts) else rng.sample(starts, count)

    def facts(self, state: State) -> list[Term]:
        return unpack(state.facts + state.problem.static)

    def actions(self, state: State) -> Actions:
        return Actions() if state.solved else self.dynamics.legal(state)

    def observe(self, state: State) -> tuple[Situation, Actions]:
        actions = self.actions(state)
        return Situation(state.facts, actions.packed, len(actions), state.problem.static), actions

    def step(self, state: State, action: Any, rng: Random) -> tuple[State, float, bool, bool]:
        following = self.dynamics.successor(state, action)
        return following, float(following.solved), following.solved, False

    def step_limit(self, start: State) -> int:
        return self.settings.max_steps or _usual_steps(start.problem)

    def measures(self, episode: Episode) -> dict[str, float]:
        solved = episode.steps[-1].reward if episode.steps else episode.start.solved
        return {"score": float(solved), "steps": len(episode.steps)}

    def describe(self, episode: Episode) -> dict[str, Any]:
        start = episode.start
        return {
            "problem": start.problem.name,
            "start": [str(fact) for fact in unpack(start.facts)],
            "goal": str(conjunction(start.problem.goal)),
        }

    def guide(self, plans: Sequence[SourceFile] = ()) -> Guide:
        found = self._read_plans(plans) if plans else search_plans(self.domain, self.problems)
        solved = [problem for problem in self.problems if found.get(problem)]
        if not solved:
            raise InputError(
                "no plan has a problem: p01.plan guides p01.pddl"
                if plans
                else "a small search solved none of the problems; add some smaller ones, or give "
                "plan files as guidance.plans"
            )

        def begin(rng: Random) -> ValuePlay[State]:
            start = self._starts[rng.choice(solved)]
            return ValuePlay(self, start, max(self.step_limit(start), len(found[start.problem])))

        return Guide(begin, lambda play, _: found[play.state.problem][play.state.facts])

    def _read_plans(self, files: Sequence[SourceFile]) -> dict[Problem, Plan]:
        named = defaultdict(list)
        for problem in self.problems:
            named[_stem(problem.name)].append(problem)
        self._skipped_plans = [file.name for file in files if _stem(file.name) not in named]
        plans: dict[Problem, Plan] = {}
        for file in files:
            problems = named.get(_stem(file.name), [])
            if len(problems) > 1:
                raise InputError(
                    f"{file.name} could guide {problems[0].name} or {problems[1].name}; "
                    "give each problem a name of its own"
                )
            for problem in problems:
                plan = read_plan(self.dynamics, problem, file)
                plans[problem] = min(plans.get(problem, plan), plan, key=len)
        return plans


def _stem(name: str) -> str:
    return PurePath(name).stem.lower().removesuffix(".pddl")


def _usual_steps(problem: Problem) -> int:
    return 20 + 4 * problem.size


def find_plan(
    learner: Learner, env_settings: Any, problem: SourceFile, max_steps: int | None = None
) -> str | None:
    """Takes the best action that leads to a new state, until the goal, a dead end or the limit."""
    environment = Pddl(env_settings.model_copy(update={"problems": (problem,)}))
    dynamics, (task,) = environment.dynamics, environment.problems
    if max_steps is None:
        max_steps = max(env_settings.max_steps or 0, 1000 + 2 * _usual_steps(task))
    rng = np.random.default_rng(0)
    state, visited, taken = dynamics.start(task), set(), list[Term]()
    while not state.solved and len(taken) < max_steps:
        visited.add(_digest(state))
        situation, actions = environment.observe(state)
        for choice in _best_first(learner.predict([situation]), rng) if actions else ():
            following = dynamics.successor(state, actions[choice])
            if _digest(following) not in visited:
                taken.append(actions[choice])
                state = following
                break
        else:
            return None
    return write_plan(dynamics, task, taken) if state.solved else None


def _digest(state: State) -> bytes:
    return hashlib.sha1(state.facts, usedforsecurity=False).digest()


def _best_first(values: Floats, rng: np.random.Generator) -> Iterator[int]:
    """Breaks ties at random. The first choice mostly serves, so only the others need a sort."""
    first = int(rng.choice(np.flatnonzero(values == values.max())))
    yield first
    for choice in np.lexsort((rng.random(len(values)), -values)).tolist():
        if choice != first:
            yield choice
