"""Finds the keys that a user wrote and that nothing will read, to say so before any run."""

from typing import Any

from rrl.config.parts import Component
from rrl.config.resolved import Learning
from rrl.config.variants import Draft
from rrl.task import Task


def idle_keys(part: Component[Any], learning: Learning) -> dict[str, str]:
    """Those of a part under some learner, each with what it would need."""
    idle: dict[str, str] = part.settings.without_effect()
    if issubclass(part.cls, Task) and not learning.needs_bias:
        idle |= dict.fromkeys(("bias", "derived_bias"), "a learner that uses tests")
    if not learning.needs_metric:
        keys = getattr(part.cls, "metric_keys", ())
        idle |= dict.fromkeys(keys, "a regressor that uses the task's distance")
    return idle


class IdleKeys:
    """A key that serves some variants is in order, unless it is swept in one that it does not."""

    def __init__(self) -> None:
        self._needs: dict[str, str] = {}  # by the place of each key
        self._used: set[str] = set()

    def add(self, draft: Draft, learning: Learning, task: Component[Task]) -> None:
        swept = {key.split(".")[-1] for key in draft.sweep}
        for name, part in [*learning.parts().items(), ("environment", task), ("data", task)]:
            needs = idle_keys(part, learning)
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
