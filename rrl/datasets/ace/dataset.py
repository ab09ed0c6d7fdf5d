"""An ACE data set as a task for classification or regression."""

from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import ValidationInfo, model_validator

from rrl.datasets.ace.declarations import label_text
from rrl.datasets.ace.knowledge import KnowledgeBase
from rrl.datasets.base import FiniteSet, Labelled
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, example
from rrl.settings import SourceFile, config_folder
from rrl.task import TaskSettings

MAX_INTEGER_CLASSES = 10  # more whole numbers than this are taken for a numeric target


class AceSettings(TaskSettings):
    path: SourceFile  # the .kb file
    settings: SourceFile  # by default, the .s file beside it
    background: SourceFile | None = None  # by default, the .bg file beside it, if there is one
    ignore: tuple[str, ...] = ()  # predicates that no learner may see

    @model_validator(mode="before")
    @classmethod
    def _find_siblings(cls, value: Any, info: ValidationInfo) -> Any:
        if not (isinstance(value, dict) and isinstance(value.get("path"), str | Path)):
            return value
        path, folder = Path(value["path"]), config_folder(info)
        if not (folder / path).is_file():
            raise InputError(f"there is no file {folder / path}")
        found = {"settings": path.with_suffix(".s")}
        if (folder / path.with_suffix(".bg")).exists():
            found["background"] = path.with_suffix(".bg")
        return found | value


_read = lru_cache(maxsize=4)(KnowledgeBase)


def _knowledge(settings: AceSettings) -> KnowledgeBase:
    return _read(
        settings.path, settings.settings, settings.background, settings.bias, settings.ignore
    )


class Ace(FiniteSet):
    Settings = AceSettings
    settings: AceSettings

    def __init__(self, settings: AceSettings) -> None:
        super().__init__(settings)
        self._knowledge = knowledge = _knowledge(settings)
        labels: dict[str, Any] = knowledge.labels
        if self._is_numeric():
            labels = {name: float(label) for name, label in labels.items()}
        else:
            labels = {name: label_text(label) for name, label in labels.items()}
            self.classes = tuple(sorted(knowledge.declared.classes or set(labels.values())))
            self._refuse([name for name in labels if labels[name] not in self.classes], "a class")
        self.examples = [
            Labelled(example(facts), labels[name]) for name, facts in knowledge.examples.items()
        ]

    def _is_numeric(self) -> bool:
        declared, labels = self._knowledge.declared, self._knowledge.labels
        symbolic = [name for name, label in labels.items() if not isinstance(label, int | float)]
        if declared.numeric:
            self._refuse(symbolic, "a number")
            return True
        if symbolic or declared.classes or declared.numeric is False:
            return False
        values = set(labels.values())
        return len(values) > MAX_INTEGER_CLASSES or any(isinstance(v, float) for v in values)

    def _refuse(self, names: list[str], wanted: str) -> None:
        if names:
            label = label_text(self._knowledge.labels[names[0]])
            raise InputError(
                f"{self.settings.path.name}: example {names[0]} has the label {label}, "
                f"but {self.settings.settings.name} asks for {wanted}"
            )

    def bias(self) -> Bias:
        """A bias file takes the place of the modes in the `.s` file, and keeps the background."""
        return self.default_bias()

    def default_bias(self) -> Bias:
        return Bias.from_clauses(self._knowledge.bias_clauses)

    def notes(self) -> list[str]:
        return list(self._knowledge.notes)

    @staticmethod
    def read_examples(settings: AceSettings, file: SourceFile) -> list[tuple[str, Situation]]:
        """The name and the facts of each example in a file written like the training set."""
        examples = _knowledge(settings).new_examples(file)
        return [(name, example(facts)) for name, facts in examples.items()]
