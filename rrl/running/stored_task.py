"""The task that a saved model holds, built again as it was or with a user's changes."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from rrl.compilation import Floats, Ints
from rrl.config.located import Block, as_block, blamed_on, merged
from rrl.config.parts import Component
from rrl.config.resolved import REINFORCEMENT, SUPERVISED, task_component
from rrl.errors import InputError
from rrl.logic.facts import Situation
from rrl.registry import family_of, names_code
from rrl.settings import digest_of, read_text
from rrl.storage.models import LeftOut, SavedModel, migrated_settings
from rrl.task import Metric, Task
from rrl.user_code.code import codes_of


class Untrusted(InputError):
    def __init__(self) -> None:
        super().__init__(
            "this needs the Python code that is stored in the model, or that it names; "
            "if you trust it, add --trust-code (in Python, trust_code=True)"
        )


class StoredTask:
    """`near` is where the model lies, above which the files that it left out may be found."""

    def __init__(self, saved: SavedModel, trust_code: bool, near: Path) -> None:
        self._saved, self._trust_code, self._near = saved, trust_code, near
        self.kind = SUPERVISED if saved.agent is None else REINFORCEMENT

    @cached_property
    def as_saved(self) -> Component[Task]:
        """Reads no file, and runs no code."""
        return task_component(as_block(self._saved.task, "the model"), self.kind)

    @cached_property
    def component(self) -> Component[Task]:
        task = self.as_saved
        return replace(task, settings=migrated_settings(self._saved, task.cls, task.settings))

    def build(self, changes: Block) -> Task:
        for key in changes.only("bias", "derived_bias"):
            raise changes.error(key, "a model keeps the bias that it learned with")
        stored = as_block(self.component.to_json(), "the model")
        if "type" in changes and family_of(str(changes["type"])) != family_of(stored["type"]):
            raise changes.error("type", f"this model learned {stored['type']}")
        # The user's own file takes the place of the model's copy.
        renamed = any(
            isinstance(stored.get(key), str) and names_code(stored[key]) for key in changes
        )
        replaced = codes_of(self.component.settings).keys() & {*changes, *["source_file"] * renamed}
        kept = self.component.settings.model_copy(update=dict.fromkeys(replaced))
        if kept.runs_code and not self._trust_code:
            raise Untrusted
        stored = stored.without(*replaced)
        for key, file in self._saved.left_out.items():
            stored[key] = self._found(file)
        block = merged(stored, changes)
        task = task_component(block, self.kind, Path())
        with blamed_on(block.place):
            return task.build()

    def _found(self, file: LeftOut) -> str | None:
        for folder in (Path(), *self._near.absolute().parents):
            with suppress(InputError):
                path = folder / file.path
                if path.is_file() and digest_of(read_text(path)) == file.digest:
                    return str(path)
        return None

    def metric(self) -> Metric | None:
        if self._saved.metric_from is None:
            return None
        task = task_component(as_block(self._saved.metric_from, "metric_from"), self.kind)
        if task.settings.runs_code and not self._trust_code:
            return _WithheldDistance()
        return task.build().metric()


class _WithheldDistance:
    """Stands for a distance in code that may not run, so that the model can still be shown."""

    def points(self, situations: Sequence[Situation]) -> Ints:
        return np.zeros((sum(situation.choices for situation in situations), 1), np.int64)

    def distances(self, queries: Ints, stored: Ints, handicaps: Floats | None = None) -> Floats:
        raise Untrusted
