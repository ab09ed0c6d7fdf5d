"""The blocks world's states, moves and goals (TRENDI paper, section 4; TgR paper, section 4.2)."""

import itertools
import math
import string
from collections.abc import Sequence
from functools import lru_cache
from importlib.resources import files
from random import Random
from typing import Any, ClassVar, NamedTuple

from pydantic import Field, field_validator

from rrl.environments.base import Episode, Guide, ValueEnvironment
from rrl.environments.blocks.distance import BlocksDistance
from rrl.errors import InputError, did_you_mean
from rrl.logic.bias import Bias
from rrl.logic.facts import Fact
from rrl.settings import Sizes, SourceFile
from rrl.task import Metric, TaskSettings

FLOOR = "floor"
MAX_BLOCKS = 10_000
GOALS = {"stack": 0, "unstack": 0, "on(A,B)": 2, "clear(A)": 1, "clear(A), clear(B)": 2}
"""Each goal, and how many blocks it names."""

Stack = tuple[str, ...]  # from the floor upwards
Move = tuple[str, str, str]


class State(NamedTuple):
    stacks: tuple[Stack, ...]
    named: tuple[str, ...]  # the goal's A and B


class BlocksSettings(TaskSettings):
    goal: str = "on(A,B)"
    blocks: Sizes = (3, 4, 5)
    spare_steps: int = Field(0, ge=0, le=100_000)  # allowed beyond the fewest
    mismatch_penalty: float = Field(4.0, ge=0)  # of the distance

    @field_validator("goal")
    @classmethod
    def _known_goal(cls, goal: str) -> str:
        for known in GOALS:
            if "".join(goal.split()).rstrip(".") == known.replace(" ", ""):
                return known
        raise InputError(f"there is no goal {goal!r}; {did_you_mean(goal, GOALS)}")

    @field_validator("blocks")
    @classmethod
    def _enough_blocks(cls, blocks: tuple[int, ...]) -> tuple[int, ...]:
        if not 2 <= min(blocks) <= max(blocks) <= MAX_BLOCKS:
            raise InputError(f"a world has from 2 to {MAX_BLOCKS} blocks")
        return tuple(sorted(blocks))


class Blocks(ValueEnvironment[State]):
    Settings: ClassVar[type[TaskSettings]] = BlocksSettings
    score_name = "Share solved in the fewest steps"
    noisy = False
    metric_keys = ("mismatch_penalty",)
    predicates = ("on", 2), ("clear", 1), ("blocks", 1), ("goal_a", 1), ("goal_b", 1)

    def default_bias(self) -> Bias:
        return Bias(files(__package__).joinpath("bias.pl").read_text("utf-8"), "blocks bias")

    def metric(self) -> Metric:
        return BlocksDistance(self.settings.mismatch_penalty)

    def reset(self, rng: Random) -> State:
        """Uniform over all arrangements that are not yet at the goal."""
        names = _names(rng.choice(self.settings.blocks))
        while True:
            state = State(_arrange(names, rng), tuple(rng.sample(names, GOALS[self.settings.goal])))
            if self.fewest_steps(state):
                return state

    def facts(self, state: State) -> list[Fact]:
        size = sum(map(len, state.stacks))
        return [*itertools.chain(*map(_stack_facts, state.stacks)), *_goal_facts(state.named, size)]

    def actions(self, state: State) -> list[Move]:
        tops = [stack[-1] for stack in state.stacks]
        moves = [("move", block, target) for block, target in itertools.permutations(tops, 2)]
        return moves + [("move", stack[-1], FLOOR) for stack in state.stacks if len(stack) > 1]

    def step(self, state: State, action: Move, rng: Random) -> tuple[State, float, bool, bool]:
        _, block, target = action
        stacks: list[Stack] = [(block,)] if target == FLOOR else []
        for stack in state.stacks:
            if stack[-1] == target:
                stacks.append((*stack, block))
            elif stack[-1] != block:
                stacks.append(stack)
            elif len(stack) > 1:
                stacks.append(stack[:-1])
        after = State(tuple(stacks), state.named)
        solved = not self.fewest_steps(after)
        return after, float(solved), solved, False

    def fewest_steps(self, state: State) -> int:
        """For the step limit, guidance and scoring. No learner sees it."""
        goal, (stacks, named) = self.settings.goal, state
        if not named:
            kept = max(map(len, stacks)) if goal == "stack" else len(stacks)
            return sum(map(len, stacks)) - kept
        in_the_way = 0
        for stack in stacks:
            levels = [stack.index(block) for block in named if block in stack]
            if goal == "on(A,B)" and len(levels) == 2 and levels[0] == levels[1] + 1:
                return 0
            if levels:
                in_the_way += len(stack) - 1 - min(levels)
        return in_the_way + int(goal == "on(A,B)")

    def step_limit(self, start: State) -> int:
        return self.fewest_steps(start) + int(self.settings.spare_steps)

    def guide(self, plans: Sequence[SourceFile] = ()) -> Guide:
        return self.guide_by(self.best_move, plans)

    def best_move(self, state: State, rng: Random) -> Move:
        """Any one of the optimal moves."""
        left, moves = self.fewest_steps(state), self.actions(state)
        rng.shuffle(moves)
        return next(m for m in moves if self.fewest_steps(self.step(state, m, rng)[0]) < left)

    def measures(self, episode: Episode) -> dict[str, float]:
        optimal = episode.terminated and len(episode.steps) == self.fewest_steps(episode.start)
        return {"score": float(optimal)}

    def describe(self, episode: Episode) -> dict[str, Any]:
        start = episode.start
        goal = self.settings.goal.translate(dict(zip(map(ord, "AB"), start.named, strict=False)))
        pairs = (
            pair for stack in start.stacks for pair in zip(stack, (FLOOR, *stack), strict=False)
        )
        return {"start": [f"on({block},{below})" for block, below in pairs], "goal": goal}

    def picture(self, play: Any) -> Any:
        from rrl.environments.blocks.picture import draw

        return draw(play.state.stacks, play.state.named, self.describe(play.episode)["goal"])


def _stack_facts(stack: Stack) -> list[Fact]:
    return [*zip(itertools.repeat("on"), stack, (FLOOR, *stack)), ("clear", stack[-1])]


def _goal_facts(named: tuple[str, ...], size: int) -> list[Fact]:
    return [*zip(("goal_a", "goal_b"), named, strict=False), ("blocks", size)]


@lru_cache
def _names(count: int) -> list[str]:
    letters = string.ascii_lowercase
    return list(letters[:count]) if count <= len(letters) else [f"b{n + 1}" for n in range(count)]


@lru_cache
def _stack_count_weights(blocks: int) -> list[float]:
    """Cumulative. The arrangements with k stacks number C(n−1, k−1)·n!/k!, a Lah number."""
    ratios = (math.log((blocks - k) / (k * (k + 1))) for k in range(1, blocks))
    logs = list(itertools.accumulate(ratios, initial=0.0))
    highest = max(logs)
    return list(itertools.accumulate(math.exp(log - highest) for log in logs))


def _arrange(names: list[str], rng: Random) -> tuple[Stack, ...]:
    count = len(names)
    (cuts,) = rng.choices(range(count), cum_weights=_stack_count_weights(count))
    order = rng.sample(names, count)
    ends = [0, *sorted(rng.sample(range(1, count), cuts)), count]
    return tuple(tuple(order[start:end]) for start, end in itertools.pairwise(ends))
