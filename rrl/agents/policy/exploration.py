"""Ways to leave the beaten track: random steps, novel actions and whims."""

from collections import deque
from random import Random

import numpy as np

from rrl.agents.policy.actor import Actor
from rrl.agents.policy.memory import Memory
from rrl.agents.policy.model import Solution
from rrl.agents.policy.settings import PolicySettings
from rrl.compilation import Flags, Floats, Ints, lean_kernel
from rrl.environments.base import Episode

RANDOM_STEPS = 2  # at most about this many in an episode, or a long one would never get far
PAIRED = 64  # the first tests of each kind, which are its simplest
MAX_ROWS, FAMILIAR = 48, 8
WHIM_TESTS, WHIM_SIZE = 2, 4.0
WHIMS_IN_THE_DARK = 7  # times as many, until something has gone well
DARK_EPISODES = 100  # after which only episodes that all earn the same count as dark
GUESSES, CERTAINTY = 0.7, 30.0  # a share of the episodes, and log-odds
DEAD_END = 5  # the steps that ending an episode is taken to put between an action and the frontier


class Explorer:
    def __init__(self, actor: Actor, settings: PolicySettings, rng: Random) -> None:
        self.actor, self.memory, self.settings, self.rng = actor, actor.memory, settings, rng
        self.episode_length, self._episodes = 1.0, 0
        self._totals: deque[float] = deque(maxlen=40)
        self._pairs = np.zeros((len(self.memory.pool.kinds), PAIRED, PAIRED), np.int64)
        self.solution: Solution | None = None
        self._whim: Whim | Frontier | Guess | None = None
        self._last_row: int | None = None
        self._has_succeeded = False

    def chances(self, places: slice, rng: Random) -> Floats:
        """Of the rows of one state."""
        rows, own = self.memory.rows, self.settings
        chances = self.actor.chances(places, self._whim.nudges(places) if self._whim else 0.0)
        _mix_in(min(own.epsilon, RANDOM_STEPS / self.episode_length), rows.actions[places], chances)
        truths, kinds = rows.truths[places], rows.kind[places]
        _favour_the_newest(self._pairs, truths, kinds, own.novelty, rng.random(), chances)
        return chances

    def note(self, places: slice, row: int) -> None:
        """Hears that one of a state's rows was taken."""
        rows = self.memory.rows
        _count_pairs(self._pairs[rows.kind[row]], rows.truths[row])
        if self._last_row is not None:
            rows.remoteness[self._last_row] = 1 + _least(rows.remoteness[places])
        self._last_row = row

    def usually_beats(self, episode: Episode) -> bool:
        total = sum(step.reward for step in episode.steps)
        return sum(total < each for each in self._totals) > 0.75 * len(self._totals)

    def hear_of(self, episode: Episode, explored: bool) -> None:
        """A whim that has set a record lasts for another episode."""
        self._episodes += 1
        self.episode_length += (len(episode.steps) - self.episode_length) / min(self._episodes, 20)
        if self._last_row is not None:
            self.memory.rows.remoteness[self._last_row] += DEAD_END if episode.terminated else 1
            self._last_row = None
        total = sum(rewards := [step.reward for step in episode.steps])
        self._has_succeeded |= max(rewards) > 0 or (episode.terminated and total < 0)
        if explored:
            if total <= max(self._totals, default=total) or not self._whim:
                self._whim = self._new_whim(total)
            self._totals.append(total)

    def _new_whim(self, total: float) -> Whim | Frontier | Guess | None:
        if self.solution and self.rng.random() < GUESSES:
            return Guess(self)
        is_early = self._episodes < DARK_EPISODES
        in_the_dark = not self._has_succeeded and (is_early or set(self._totals) == {total})
        if self.rng.random() >= self.settings.whims * (WHIMS_IN_THE_DARK if in_the_dark else 1):
            return None
        states_recur = self.memory.states.size < self.memory.steps.size / 2
        if states_recur and self.rng.random() < 0.5:
            return Frontier(self.memory)
        return Whim(self.memory, self.rng)


class Guess:
    """The actions that are best in a solved model, give or take its errors (Thompson 1933)."""

    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer

    def nudges(self, places: slice) -> Floats | float:
        solution = self.explorer.solution
        if solution is None or places.stop > len(solution.values):
            return 0.0
        rows = zip(solution.values[places].tolist(), solution.errors[places].tolist(), strict=True)
        guesses = np.array([self.explorer.rng.gauss(*row) for row in rows])
        return np.asarray(-CERTAINTY * (guesses < guesses.max()))


class Frontier:
    """A liking for the actions that lead soonest to one not yet tried, by distances that are
    learned on the way (LRTA*; Korf 1990)."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    def nudges(self, places: slice) -> Floats:
        nudges: Floats = -WHIM_SIZE * self.memory.rows.remoteness[places]
        return nudges


class Whim:
    """A liking, for one episode, for the actions that meet or fail a few random tests. Unlike a
    random step it leads somewhere, such as all the way along a path."""

    def __init__(self, memory: Memory, rng: Random) -> None:
        self.memory = memory
        self._liking = np.zeros((len(memory.pool.kinds), memory.pool.width))
        for liking, tests in zip(self._liking, memory.pool.kinds, strict=True):
            if tests.goals:
                odds = np.exp(-tests.costs).tolist()
                for column in rng.choices(range(len(odds)), odds, k=WHIM_TESTS):
                    liking[column] = rng.choice((WHIM_SIZE, WHIM_SIZE, -WHIM_SIZE))
        self._offsets = self._liking.sum(axis=1) / 2

    def nudges(self, places: slice) -> Floats:
        rows, kinds = self.memory.rows, self.memory.rows.kind[places]
        truths = rows.truths[places, : self._liking.shape[1]]
        nudges: Floats = (truths * self._liking[kinds]).sum(axis=1) - self._offsets[kinds]
        return nudges


@lean_kernel
def _mix_in(share: float, counts: Floats, chances: Floats) -> None:
    total = counts.sum()
    for row in range(len(chances)):
        chances[row] += share * (counts[row] / total - chances[row])


@lean_kernel
def _favour_the_newest(
    counts: Ints, truths: Flags, kinds: Ints, most: float, lot: float, chances: Floats
) -> None:
    """The newest action has a pair of tests, both true or one true and one false, with which it was
    seldom taken (width 2, after Lipovetzky and Geffner, ECAI 2012). So a penalty in one setting
    does not keep an action from being tried in another."""
    width, newest, fewest = min(PAIRED, truths.shape[1]), 0, FAMILIAR
    for turn in range(min(len(chances), MAX_ROWS)):
        row = (turn + int(lot * len(chances))) % len(chances)
        own, holds, least = counts[kinds[row]], truths[row], fewest
        for one in range(width):
            if holds[one]:
                pairs, alone = own[one], own[one, one]
                for other in range(width):
                    least = min(least, pairs[other] if holds[other] else alone - pairs[other])
        if least < fewest:
            newest, fewest = row, least
    if fewest < FAMILIAR:
        share = most / (1 + fewest)
        for row in range(len(chances)):
            chances[row] *= 1 - share
        chances[newest] += share


@lean_kernel
def _count_pairs(counts: Ints, holds: Flags) -> None:
    width = min(PAIRED, len(holds))
    for one in range(width):
        if holds[one]:
            for other in range(width):
                counts[one, other] += holds[other]


@lean_kernel
def _least(values: Floats) -> float:
    least = np.inf
    for value in values:
        least = min(least, value)
    return least
