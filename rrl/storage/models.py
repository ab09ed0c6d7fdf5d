"""Saved models: one JSON file with the learner, its bias and the task that it learned."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from rrl.errors import InputError, did_you_mean
from rrl.registry import names_code
from rrl.settings import Settings
from rrl.storage import layout
from rrl.storage.layout import FORMAT, MODEL

MAX_BYTES = 2**30
_MARK = "rrl model"

Values = dict[str, Any]


class LeftOut(Settings):
    """A file of the task that the model does not hold."""

    path: str  # from the folder in which the experiment was started
    digest: str


class SavedModel(Settings):
    content: Literal["rrl model"] = "rrl model"
    format: int = FORMAT
    seed: int
    step: int
    agent: Values | None = None
    regressor: Values | None = None
    bias: str
    predicates: tuple[str, ...] = ()  # some that its task's facts have, as name/arity
    classes: tuple[str, ...] = Field((), max_length=10_000)
    metric_from: Values | None = None  # the task whose own distance the learner was given
    task: Values  # as last tested
    left_out: dict[str, LeftOut] = Field(default_factory=dict)  # by the task's keys
    test_size: int | None = Field(None, ge=1, le=layout.MAX_TEST_SIZE)
    learned_from_task: bool = False  # cross-validated: `task` is then its own training set
    learned: Any

    def text(self) -> str:
        values = self.model_dump(exclude={"learned"}) | {"learned": self.learned}
        return json.dumps(values, allow_nan=False)


def _migrated(saved: SavedModel) -> SavedModel:
    """In format 1, a user's class without a method `score` was scored by its last reward, and the
    policy agent had two more settings, which bore on training alone."""
    if saved.format != 1:
        return saved
    if saved.agent:
        agent = {
            key: it for key, it in saved.agent.items() if key not in ("deterministic", "cautious")
        }
        saved = saved.model_copy(update={"agent": agent})
    if names_code(str(saved.task.get("type"))):
        return saved.model_copy(update={"task": {"score_by": "success"} | saved.task})
    return saved


def migrated_settings(saved: SavedModel, task_class: Any, settings: Any) -> Any:
    """What a task of format 1 must work out from its files. That is slow, so it is put off."""
    if saved.format == 1 and hasattr(task_class, "reading_of_format_1"):
        return task_class.reading_of_format_1(settings, saved.bias)
    return settings


def find_models(path: Path, label: str) -> dict[int | None, Path]:
    """One model, under None, or that of each seed in the folder of a variant or an experiment."""
    if (path / layout.MANIFEST).is_file():
        labels = [variant.label for variant in layout.read_manifest(path).variants]
        if label not in labels and len(labels) > 1:
            raise InputError(f"{path} has no variant {label!r}; {did_you_mean(label, labels)}")
        path /= layout.run_folder(label if label in labels else labels[0], 0).parent
    seeds = (re.fullmatch("seed-([0-9]+)", it.parent.name) for it in path.glob(f"seed-*/{MODEL}"))
    found = {int(seed[1]): path / seed[0] / MODEL for seed in seeds if seed}
    return dict(sorted(found.items())) or {None: path}


def read_model(path: Path) -> SavedModel:
    return model_from_text(read_model_text(path), path)


def read_model_text(path: Path) -> str:
    """Of a `model.json`, or that of a run's folder."""
    if (path / MODEL).is_file():
        path /= MODEL
    elif path.is_dir():
        raise InputError(f"{path} is a folder; the column `model` of runs.csv names the models")
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        return path.read_text("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is damaged, or is not a model of rrl") from None


def model_from_text(text: str, path: object = "the model") -> SavedModel:
    try:
        values = json.loads(text)
    except ValueError, RecursionError:
        raise InputError(f"{path} is damaged, or is not a model of rrl") from None
    if not (isinstance(values, dict) and values.get("content") == _MARK):
        raise InputError(f"{path} is not a model; the column `model` of runs.csv names them")
    if isinstance(values.get("format"), int) and values["format"] > FORMAT:
        raise InputError(f"{path} has format {values['format']}; upgrade rrl to read it")
    with blamed_on_damage(path):
        return _migrated(SavedModel.model_validate(values))


@contextmanager
def blamed_on_damage(path: object, but: Any = ()) -> Iterator[None]:
    try:
        yield
    except but:
        raise
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise InputError(f"{path} is damaged: {where}: {fault['msg']}") from None
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None
