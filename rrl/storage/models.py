"""Saved models: one JSON file with the learner, its bias and the task that it learned."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

from pydantic import Field, ValidationError

from rrl.config.resolved import Briefing, RunConfig, TestSize
from rrl.errors import InputError
from rrl.learner import Learner
from rrl.settings import Settings

FORMAT = 1
MAX_BYTES = 2**30
_MARK = "rrl model"

Values = dict[str, Any]


class SavedModel(Settings):
    content: Literal["rrl model"]
    format: int
    seed: int
    step: int
    agent: Values | None = None
    regressor: Values | None = None
    bias: str
    classes: tuple[str, ...] = Field((), max_length=10_000)
    metric_from: Values | None = None  # the task whose own distance the learner was given
    task: Values  # as last tested
    test_size: TestSize | None = None
    learned_from_task: bool = False  # cross-validated: `task` is then its own training set
    learned: Values


def model_text(config: RunConfig, seed: int, briefing: Briefing, learner: Learner) -> str:
    saved = {
        "content": _MARK,
        "format": FORMAT,
        "seed": seed,
        "step": config.length,
        **config.learning.to_json(),
        "bias": briefing.bias.text,
        "classes": briefing.classes,
        "metric_from": config.stages[0].task.to_json() if briefing.metric else None,
        "task": config.stages[-1].tested_on.to_json(),
        "test_size": config.evaluation.size,
        "learned_from_task": bool(config.evaluation.folds),
        "learned": learner.to_json(),
    }
    return json.dumps(saved, allow_nan=False)


def read_model(path: Path) -> SavedModel:
    """Reads a `model.json`, or that of a run's folder."""
    if (path / "model.json").is_file():
        path /= "model.json"
    elif path.is_dir():
        raise InputError(f"{path} is a folder; the column `model` of runs.csv names the models")
    if not path.is_file():
        raise InputError(f"there is no file {path}")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 20} MB")
    try:
        values = json.loads(path.read_bytes())
    except (ValueError, RecursionError):
        raise InputError(f"{path} is damaged, or is not a model of rrl") from None
    if not (isinstance(values, dict) and values.get("content") == _MARK):
        raise InputError(f"{path} is not a model; the column `model` of runs.csv names them")
    if isinstance(values.get("format"), int) and values["format"] > FORMAT:
        raise InputError(f"{path} has format {values['format']}; upgrade rrl to read it")
    with blamed_on_damage(path):
        return SavedModel.model_validate(values)


@contextmanager
def blamed_on_damage(path: object) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        fault = error.errors()[0]
        where = ".".join(map(str, fault["loc"]))
        raise InputError(f"{path} is damaged: {where}: {fault['msg']}") from None
    except ValueError as error:
        raise InputError(f"{path} is damaged: {error}") from None
