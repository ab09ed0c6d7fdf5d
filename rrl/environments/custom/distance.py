"""A user's `distance` method as a metric."""

from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np

from rrl.compilation import Floats, Ints
from rrl.logic.facts import Situation, split
from rrl.user_code.plain import PlainFact, plain_fact


class OwnDistance:
    """A point is an example's length, then its packed action and facts."""

    def __init__(self, distance: Callable[..., float]) -> None:
        self._distance = distance

    def points(self, situations: Sequence[Situation]) -> Ints:
        examples = [action + s.facts for s in situations for action in split(s.actions)]
        points = np.zeros((len(examples), 1 + max(map(len, examples), default=0) // 8), np.int64)
        for point, example in zip(points, examples, strict=True):
            point[0] = len(example) // 8
            point[1 : 1 + point[0]] = np.frombuffer(example, np.int64)
        return points

    def distances(self, queries: Ints, stored: Ints, handicaps: Floats | None = None) -> Floats:
        ones, others = (
            [_example(point[1 : 1 + point[0]].tobytes()) for point in points]
            for points in (queries, stored)
        )
        found = [self._distance(*one, *other) for one in ones for other in others]
        return np.array(found, np.float64).reshape(len(ones), len(others))


@lru_cache(maxsize=20_000)
def _example(packed: bytes) -> tuple[frozenset[PlainFact], PlainFact]:
    action, *facts = map(plain_fact, split(packed))
    return frozenset(facts), action
