"""The recent episodes, some of which are learned again after each new one."""

from collections import deque
from dataclasses import dataclass
from random import Random

from rrl.agents.q_learning.settings import QLearningSettings
from rrl.compilation import Floats
from rrl.environments.base import Episode

MAX_STEPS = 200_000  # that are remembered, however long the episodes
RARE = 0.5  # as a share of the recent episodes


@dataclass(eq=False, slots=True)
class Lesson:
    episode: Episode
    is_new: bool = True
    features: Floats | None = None  # of its states, for a baseline


class Replay:
    def __init__(self, settings: QLearningSettings) -> None:
        self.settings = settings
        self._recent: deque[Lesson] = deque()
        self._steps = 0
        self._rewarded: deque[Lesson] = deque()  # among the recent ones

    def round_after(self, episode: Episode, rng: Random) -> list[Lesson]:
        """The new episode, then those to be learned again."""
        own, lesson = self.settings, Lesson(episode)
        if not (own.replay or own.replay_rewarded):
            return [lesson]
        self._remember(lesson)
        again = rng.choices(self._recent, k=own.replay)
        rewarded = rng.choices(self._rewarded, k=own.replay_rewarded) if self._rewarded else []
        if own.replay_steps is None:
            return [lesson, *again, *rewarded]
        # A rare success is worth its steps, however long the episodes are.
        are_rare = len(self._rewarded) < RARE * len(self._recent)
        lessons, optional = (
            ([lesson, *rewarded], again) if are_rare else ([lesson], again + rewarded)
        )
        for other in rng.sample(optional, len(optional)):
            if sum(len(each.episode.steps) for each in lessons) <= own.replay_steps:
                lessons.append(other)
        return lessons

    def _remember(self, lesson: Lesson) -> None:
        while len(self._recent) == self.settings.memory or self._steps > MAX_STEPS:
            oldest = self._recent.popleft()
            self._steps -= len(oldest.episode.steps)
            if self._rewarded and self._rewarded[0] is oldest:
                self._rewarded.popleft()
        self._recent.append(lesson)
        self._steps += len(lesson.episode.steps)
        if any(step.reward > 0 for step in lesson.episode.steps):
            self._rewarded.append(lesson)
