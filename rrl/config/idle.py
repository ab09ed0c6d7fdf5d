"""Finds the keys that a user wrote and that nothing will read, to say so before any run."""

from rrl.config.parts import Component
from rrl.config.resolved import Learning
from rrl.config.variants import Draft
from rrl.task import Task


class IdleKeys:
    """A key that serves some variants is in order, unless it is swept in one that it does not."""

    def __init__(self) -> None:
        self._needs: dict[str, str] = {}  # by the place of each key
        self._used: set[str] = set()

    def add(self, draft: Draft, learning: Learning, task: Component[Task]) -> None:
        swept = {key.split(".")[-1] for key in draft.sweep}
        idle = {name: part.settings.without_effect() for name, part in learning.parts().items()}
        of_task = task.settings.without_effect()
        if not learning.needs_bias:
            of_task |= dict.fromkeys(("bias", "derived_bias"), "a learner that uses tests")
        if not learning.needs_metric:
            keys = getattr(task.cls, "metric_keys", ())
            of_task |= dict.fromkeys(keys, "a regressor that uses the task's distance")
        for name, needs in (idle | {"environment": of_task, "data": of_task}).items():
            block = draft.config.section(name)
            for key in block:
                if key in needs:
                    self._needs[block.place_of(key)] = needs[key]
                elif key not in swept:
                    self._used.add(block.place_of(key))

    def notes(self) -> list[str]:
        return [
            f"{place}: has no effect without {needed}"
            for place, needed in self._needs.items()
            if place not in self._used
        ]
