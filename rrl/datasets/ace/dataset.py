"""An ACE data set as a task for classification or regression."""

import gc
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import ValidationInfo, model_validator

from rrl.datasets.ace.declarations import Declarations, label_text
from rrl.datasets.ace.forms import Examples
from rrl.datasets.ace.parsed import Files, ParsedSet
from rrl.datasets.ace.reading import OtherFile, Reading
from rrl.datasets.ace.training import TrainingSet
from rrl.datasets.base import FiniteSet, Labelled
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, example
from rrl.logic.terms import Value
from rrl.settings import SourceFile, input_path
from rrl.task import TaskSettings

MAX_INTEGER_CLASSES = 10  # more whole numbers than this are taken for a numeric target


class AceSettings(TaskSettings):
    path: SourceFile | None  # the .kb file; a saved model has none
    settings: SourceFile | None = None  # by default, the .s file beside it
    background: SourceFile | None = None  # by default, the .bg file beside it, if there is one
    ignore: tuple[str, ...] = ()  # predicates that no learner may see
    keep: tuple[str, ...] = ()  # real features, though they look like the label or a serial number
    reading: Reading | None = None  # of the training set, where this is other data

    @model_validator(mode="before")
    @classmethod
    def _find_siblings(cls, value: Any, info: ValidationInfo) -> Any:
        if not (isinstance(value, dict) and isinstance(value.get("path"), str | Path)):
            return value
        path, found = Path(value["path"]), {}
        if not (place := input_path(path, info)).is_file():
            raise InputError(f"there is no file {place}")
        if not value.get("reading"):
            is_aleph = path.suffix == ".f" and place.with_suffix(".b").exists()
            found["settings"] = path.with_suffix(".b" if is_aleph else ".s")
        if place.with_suffix(".bg").exists():
            found["background"] = path.with_suffix(".bg")
        return found | value


class _Contents(NamedTuple):
    examples: list[Labelled]
    bias: Bias
    reading: Reading
    notes: list[str]


class Ace(FiniteSet):
    Settings = AceSettings
    settings: AceSettings

    def __init__(self, settings: AceSettings) -> None:
        super().__init__(settings)
        if settings.path is None:
            raise InputError(
                "a model holds no examples; give some with --set evaluation.data.path=FILE"
            )
        self._contents = _read(settings)
        self.examples, self.classes = self._contents.examples, self._contents.reading.classes

    def bias(self) -> Bias:
        """A bias file takes the place of the modes in the `.s` file, and keeps the background."""
        return self.default_bias()

    def default_bias(self) -> Bias:
        return self._contents.bias

    def notes(self) -> list[str]:
        return list(self._contents.notes)

    def keys_for_tests(self) -> dict[str, Any]:
        return {"reading": self._contents.reading.model_dump(mode="json")}

    def settings_for_model(self) -> AceSettings:
        return AceSettings(type=self.settings.type, path=None, reading=self._contents.reading)

    @staticmethod
    def read_examples(settings: AceSettings, file: SourceFile) -> list[tuple[str, Situation]]:
        """The name and the facts of each example in a file written like the training set."""
        reading = settings.reading or Ace(settings)._contents.reading
        with _no_garbage_collection():
            examples = OtherFile(reading, file, settings.background).examples
            return [(name, example(facts)) for name, facts in examples.items()]

    @staticmethod
    def reading_of_format_1(settings: AceSettings, bias: str) -> AceSettings:
        """Such a model kept its files, and learned from the predicates that its bias declares."""
        parsed = ParsedSet(_files(settings))
        classes = _classes(parsed.declared, parsed.labels())
        reading = parsed.reading(Bias(bias), classes)
        return settings.model_copy(update={"reading": reading})


def _files(settings: AceSettings) -> Files:
    if not (settings.path and settings.settings):
        raise InputError("a training set needs a `path` and its `settings`")
    return Files(settings.path, settings.settings, settings.background, settings.bias)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Millions of new terms, none of them garbage, would be searched again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@lru_cache(maxsize=4)
@_no_garbage_collection()
def _read(settings: AceSettings) -> _Contents:
    assert settings.path
    if reading := settings.reading:
        other = OtherFile(reading, settings.path, settings.background)
        examples = _labelled(other.examples, other.labels(), reading.classes, settings.path.name)
        return _Contents(examples, Bias(reading.rules), reading, [])
    training = TrainingSet(_files(settings), settings.ignore, settings.keep, settings.derived_bias)
    classes = _classes(training.parsed.declared, training.labels)
    examples = _labelled(training.examples, training.labels, classes, settings.path.name)
    for name, (_, label) in zip(training.labels, examples, strict=True):
        if classes and label not in classes:
            raise InputError(
                f"{settings.path.name}: example {name} has the label {label}, "
                f"but the classes are {', '.join(classes)}"
            )
    reading = training.parsed.reading(training.bias, classes)
    return _Contents(examples, training.bias, reading, training.notes)


def _classes(declared: Declarations, labels: Mapping[str, Value]) -> tuple[str, ...]:
    """None for a numeric target."""
    values = set(labels.values())
    is_numeric = declared.numeric
    if is_numeric is None and not declared.classes:
        kinds = set(map(type, values))
        is_numeric = kinds <= {int, float} and (float in kinds or len(values) > MAX_INTEGER_CLASSES)
    return () if is_numeric else tuple(sorted(declared.classes or set(map(label_text, values))))


def _labelled(
    examples: Examples, labels: Mapping[str, Value], classes: tuple[str, ...], file: str
) -> list[Labelled]:
    labelled = []
    for name, label in labels.items():
        if classes:
            labelled.append(Labelled(example(examples[name]), label_text(label)))
        elif isinstance(label, int | float):
            labelled.append(Labelled(example(examples[name]), float(label)))
        else:
            raise InputError(
                f"{file}: example {name} has the label {label_text(label)}, "
                "but the target is a number"
            )
    return labelled
