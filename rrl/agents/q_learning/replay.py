"""The recent episodes, some of which are learned again after each new one (Lin, 1992)."""

from collections import deque
from dataclasses import dataclass
from random import Random

from rrl.agents.q_learning.settings import QLearningSettings
from rrl.compilation import Floats
from rrl.environments.base import Episode


@dataclass(eq=False, slots=True)
class Lesson:
    episode: Episode
    features: Floats | None = None  # of its states, once a baseline has needed them


class Replay:
    def __init__(self, settings: QLearningSettings) -> None:
        self.settings = settings
        self._recent: deque[Lesson] = deque(maxlen=settings.memory)
        self._rewarded: deque[Lesson] = deque()  # among the recent ones

    def round_after(self, episode: Episode, rng: Random) -> list[Lesson]:
        """The new episode, then those to be learned again."""
        own, lesson = self.settings, Lesson(episode)
        if not (own.replay or own.replay_rewarded):
            return [lesson]
        self._remember(lesson)
        again = rng.choices(self._recent, k=own.replay)
        if self._rewarded:
            again += rng.choices(self._rewarded, k=own.replay_rewarded)
        if own.replay_steps is None:
            return [lesson, *again]
        lessons = [lesson]
        for other in rng.sample(again, len(again)):
            if sum(len(each.episode.steps) for each in lessons) <= own.replay_steps:
                lessons.append(other)
        return lessons

    def _remember(self, lesson: Lesson) -> None:
        is_full = len(self._recent) == self._recent.maxlen
        if is_full and self._rewarded and self._rewarded[0] is self._recent[0]:
            self._rewarded.popleft()
        self._recent.append(lesson)
        if any(step.reward > 0 for step in lesson.episode.steps):
            self._rewarded.append(lesson)
