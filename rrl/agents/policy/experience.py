"""The transitions seen so far, and what they say about which actions are best.

States that differ only in the names of their objects count as one, so that episodes meet and a
short way found in one shows up a detour in another.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rrl.compilation import Floats, Ints
from rrl.environments.base import Episode
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, split
from rrl.regressors.graphs import GraphMaker

OUTCOME_FADING = 0.8  # of an action's earlier outcomes, each time it is taken again
FAINTEST_OUTCOME = 0.05
MAX_SWEEPS = 2000
ROUNDING = 1e-9
KEPT_SHARE = 0.95  # of a full memory, when room is made

Mask = NDArray[np.bool_]
Outcome = tuple[int | None, float]  # the next state's key, or None at the end; the reward


@dataclass(slots=True)
class Visited:
    situation: Situation  # with one of each set of interchangeable actions
    actions: list[int]  # their keys
    first_row: int  # its actions are numbered from here, and keep their numbers
    outcomes: dict[int, dict[Outcome, float]] = field(default_factory=dict)  # by action
    advised: set[int] = field(default_factory=set)  # by a guide
    tries: Counter[int] = field(default_factory=Counter)
    last_episode: int = 0
    followed_through: bool = False  # some episode went on from here to its end, or to a reward

    @property
    def is_trusted(self) -> bool:
        return bool(self.advised) or self.followed_through


class Lessons(NamedTuple):
    """States with a weight, and a row for each of their actions."""

    states: Sequence[Visited]
    weights: Floats
    state_of: Ints
    good: Mask  # the best of those tried
    worse: Mask  # tried, and not among the best


class Experience:
    def __init__(self, bias: Bias, deterministic: bool, max_actions: int) -> None:
        self.deterministic, self.max_actions = deterministic, max_actions
        self._keys = lru_cache(maxsize=1024)(GraphMaker(bias).keys)
        self.states: dict[int, Visited] = {}  # the most recently visited last
        self.episodes = self._rows_numbered = self.rows_held = 0
        self._lowest_reward = 0.0
        self._met_dead_end = False

    def forget(self) -> None:
        self.states.clear()
        self.episodes = self.rows_held = 0

    def renumber(self) -> bool:
        """Numbers the rows afresh if most numbers belong to forgotten states, and says so."""
        if self._rows_numbered < 4 * self.max_actions:
            return False
        self._rows_numbered = 0
        for state in self.states.values():
            state.first_row = self._rows_numbered
            self._rows_numbered += len(state.actions)
        return True

    def least_tried(self, situation: Situation) -> list[int]:
        """The places of the actions that have been taken least often in this state."""
        state, actions = self._keys(situation)
        tries = self.states[state].tries if state in self.states else Counter()
        fewest = min(tries[action] for action in actions)
        return [place for place, action in enumerate(actions) if tries[action] == fewest]

    def add(self, episode: Episode) -> None:
        self.episodes += 1
        keys = [self._keys(step.situation) for step in episode.steps]
        following: list[int | None] = [state for state, _ in keys[1:]]
        following.append(self._keys(episode.cut_at)[0] if episode.cut_at else None)
        rewards = [step.reward for step in episode.steps]
        self._lowest_reward = min([self._lowest_reward, *rewards])
        paid = (time for time, reward in enumerate(rewards) if reward > self._lowest_reward)
        last_paid = len(rewards) if episode.terminated else max(paid, default=-1)
        self._met_dead_end |= episode.terminated and max(rewards, default=1) <= 0
        for time, (step, (key, actions)) in enumerate(zip(episode.steps, keys, strict=True)):
            action, outcome = actions[step.choice], (following[time], step.reward)
            if self.deterministic and self._contradicts(key, action, outcome):
                self.forget()
            known = self.states.pop(key, None)
            state = self.states[key] = known or self._new(step.situation, actions)
            earlier = state.outcomes.get(action, {})
            faded = {each: weight * OUTCOME_FADING for each, weight in earlier.items()}
            faded[outcome] = faded.get(outcome, 0) + 1
            state.outcomes[action] = {each: w for each, w in faded.items() if w > FAINTEST_OUTCOME}
            state.tries[action] += 1
            state.last_episode = self.episodes
            state.followed_through |= time <= last_paid
            if episode.guided:
                state.advised.add(action)
        if self.rows_held > self.max_actions:
            self._make_room()

    def _make_room(self) -> None:
        """States that teach nothing go first, or long failures would crowd out the guide's."""
        for key in sorted(self.states, key=lambda key: self.states[key].is_trusted)[:-1]:
            if self.rows_held > KEPT_SHARE * self.max_actions:
                self.rows_held -= len(self.states.pop(key).actions)

    def _contradicts(self, key: int, action: int, outcome: Outcome) -> bool:
        """Whether the same step has had another reward: then the task must have changed."""
        earlier = self.states[key].outcomes.get(action, {}) if key in self.states else {}
        return any(reward != outcome[1] for _, reward in earlier)

    def _new(self, situation: Situation, actions: list[int]) -> Visited:
        distinct = dict(zip(actions, split(situation.actions), strict=True))
        count = len(distinct)
        self._rows_numbered += count
        self.rows_held += count
        situation = situation._replace(actions=b"".join(distinct.values()), choices=count)
        return Visited(situation, list(distinct), self._rows_numbered - count)

    def lessons(self, discount: float, half_life: float, cautious: bool) -> Lessons:
        """Without a guide, a state counts by its value, as in reward-weighted regression, and more
        for a mistake that has been made there again and again.

        It does not count if no episode has followed through from it: the best action tried there
        is then most likely the very one by which those episodes failed.

        Once it has met a dead end, a `cautious` agent takes only a guide's word for what is good:
        its own shortcuts may be gambles that its tests cannot tell from fatal ones.
        """
        only_advice = cautious and self._met_dead_end
        values, worst = self._values(discount)
        highest = max((max(own.values()) for own in values), default=0.0)
        tolerance = max((1 - discount) / 2, 1e-9)  # less than one step's delay
        states, weights, good, worse = [], [], [], []
        for state, own in zip(self.states.values(), values, strict=True):
            best = max(own.values())
            # A large penalty anywhere lifts all these values, and must not blur them.
            margin = tolerance * min(best, abs(best + worst)) - ROUNDING * worst
            chosen = {a for a, value in own.items() if value > max(best - margin, 0)}
            if only_advice:
                chosen = state.advised
            elif not (self.deterministic and chosen):
                chosen |= state.advised
            if state.is_trusted and chosen and not chosen.issuperset(state.actions):
                mistakes = max((state.tries[a] for a in own if a not in chosen), default=1)
                worth = 1.0 if state.advised else best / highest * math.sqrt(mistakes)
                weights.append(worth * 0.5 ** ((self.episodes - state.last_episode) / half_life))
                states.append(state)
                good += [action in chosen for action in state.actions]
                worse += [action in own and action not in chosen for action in state.actions]
        state_of = np.repeat(np.arange(len(states)), [len(state.actions) for state in states])
        return Lessons(states, np.array(weights), state_of, np.array(good), np.array(worse))

    def _values(self, discount: float) -> tuple[list[dict[int, float]], float]:
        """For each state, how far each tried action's value lies above the worst possible, by value
        iteration on the transitions seen. What lies beyond them counts as the worst, which is
        returned too."""
        number = {key: place for place, key in enumerate(self.states)}
        unknown, end = len(number), len(number) + 1
        tried = [outcomes for state in self.states.values() for outcomes in state.outcomes.values()]
        if not tried:
            return [], 0.0
        table = np.array(
            [
                (action, end if after is None else number.get(after, unknown), reward, weight)
                for action, outcomes in enumerate(tried)
                for (after, reward), weight in outcomes.items()
            ]
        )
        action, after = table[:, :2].T.astype(np.int64)
        chance = table[:, 3] / np.bincount(action, table[:, 3])[action]
        worst = min(table[:, 2].min(), 0) / max(1 - discount, 1 / MAX_SWEEPS)
        rewards = table[:, 2] - (1 - discount) * worst
        firsts = np.cumsum([0, *(len(state.outcomes) for state in self.states.values())])[:-1]
        above = np.zeros(end + 1)
        above[end] = -worst
        for _ in range(MAX_SWEEPS):
            values = np.bincount(action, chance * (rewards + discount * above[after]))
            updated = np.maximum.reduceat(values, firsts)
            if (updated <= above[:unknown] * (1 + 1e-6)).all():
                break
            above[:unknown] = updated
        each = iter(values.tolist())
        by_state = [{key: next(each) for key in state.outcomes} for state in self.states.values()]
        return by_state, float(worst)
