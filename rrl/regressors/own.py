"""A regressor that is a user's class, with `learn_one(x, y)` and `predict_one(x)`."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

import numpy as np

from rrl.compilation import Floats
from rrl.logic.facts import Situation
from rrl.regressors.base import Regressor
from rrl.settings import Settings
from rrl.user_code.code import ClassSettings
from rrl.user_code.learner import OwnLearner
from rrl.user_code.plain import Example, plain_actions, plain_facts

_REQUIRED = {"learn_one": ("x", "y"), "predict_one": ("x",)}


class OwnRegressor(OwnLearner, Regressor):
    Settings: ClassVar[type[Settings]] = ClassSettings

    def _start(self) -> None:
        self._load(self.settings, _REQUIRED, self.bias)

    def learn(self, examples: Sequence[Situation], targets: Floats) -> None:
        taught = map(self.own.object.learn_one, _examples(examples), targets.tolist(), strict=True)
        self.own.call(list, taught)

    def predict(self, situations: Sequence[Situation]) -> Floats:
        own = self.own
        values = own.call(list, map(own.object.predict_one, _examples(situations)))
        return np.array([own.number("predict_one", "value", value) for value in values], np.float64)


def _examples(situations: Sequence[Situation]) -> Iterator[Example]:
    for situation in situations:
        facts = plain_facts(situation.facts, situation.static)
        for action in plain_actions(situation.actions):
            yield Example(facts, action)
