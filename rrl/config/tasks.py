"""Builds each task, its guide and its bias no more often than needed."""

from typing import Any

from rrl.config.parts import Component
from rrl.config.resolved import Guidance
from rrl.environments.base import Guide
from rrl.logic.bias import Bias
from rrl.task import Task
from rrl.user_code.reads import has_late_inputs

_latest_bias: dict[str, tuple[Bias, int]] = {}


class Tasks:
    """Builds each distinct task once."""

    def __init__(self) -> None:
        self._built: dict[Any, Any] = {}
        self._guides: dict[Any, Guide] = {}

    def get(self, task: Component[Task]) -> Any:
        key = task.settings.model_dump_json()
        if key not in self._built:
            self._built[key] = task.build()
        return self._built[key]

    def put(self, task: Component[Task], built: Task) -> None:
        self._built[task.settings.model_dump_json()] = built

    def guide(self, task: Component[Task], guidance: Guidance | None) -> Guide:
        plans = guidance.plans if guidance else ()
        key = task.settings.model_dump_json(), plans
        if key not in self._guides:
            self._guides[key] = self.get(task).guide(plans)
        return self._guides[key]

    def bias(self, task: Component[Task]) -> tuple[Bias, int]:
        """With the trial steps that it took. The next run in this process mostly needs the same."""
        key = task.settings.model_dump_json()
        if key in _latest_bias:
            return _latest_bias[key]
        # A user's object may remember its trials, and then this run would differ from the next.
        built = task.build() if task.settings.runs_code else self.get(task)
        found = built.bias(), getattr(built, "trial_steps", 0)
        _latest_bias.clear()
        if not has_late_inputs():  # which are not in the key
            _latest_bias[key] = found
        return found

    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for task in self._built.values() for note in task.notes()))
