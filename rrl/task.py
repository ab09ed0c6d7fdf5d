"""What environments and data sets have in common, and what a learner may know of either."""

from abc import ABC
from collections.abc import Sequence
from typing import Any, ClassVar, Protocol

from pydantic import ConfigDict, model_validator

from rrl.compilation import Floats, Ints
from rrl.errors import InputError, did_you_mean
from rrl.features import GENERATORS
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.logic.terms import Predicate
from rrl.settings import Settings, SourceFile


class Metric(Protocol):
    """A distance between examples, which works on points: rows of integers, padded with zeros."""

    def points(self, situations: Sequence[Situation]) -> Ints:
        """A point for each action of each situation."""

    def distances(self, queries: Ints, stored: Ints, handicaps: Floats | None = None) -> Floats:
        """A row for each query and a column for each stored point.

        With `handicaps`, only each row's least distance plus handicap is wanted, and entries that
        cannot be that one may be infinite.
        """


class DerivedBias(Settings):
    """Any other key names a kind of test, to be switched on or off."""

    model_config = ConfigDict(extra="allow")

    add: SourceFile | None = None  # a user's own rules and modes

    @model_validator(mode="after")
    def _known_kinds(self) -> DerivedBias:
        for kind, wanted in (self.model_extra or {}).items():
            if kind not in GENERATORS:
                raise InputError(
                    f"no kind of test {kind}; {did_you_mean(kind, [*GENERATORS, 'add'])}"
                )
            if not isinstance(wanted, bool):
                raise InputError(f"{kind} should be true or false")
        return self

    @property
    def kinds(self) -> list[str]:
        return [kind for kind in GENERATORS if getattr(self, kind, True)]

    def with_additions(self, derived: str) -> Bias:
        if self.add is None:
            return Bias(derived, "the derived bias")
        return Bias(f"{self.add.text}\n{derived}", self.add.name)  # first, to keep its line numbers


class TaskSettings(Settings):
    type: str
    bias: SourceFile | None = None  # in place of the task's own
    derived_bias: DerivedBias | None = None  # likewise

    @model_validator(mode="after")
    def _one_bias(self) -> TaskSettings:
        if self.bias and self.derived_bias:
            raise InputError("give bias or derived_bias; to have both, write derived_bias.add")
        return self


class Task(ABC):
    """Built from its settings alone, and reads no file."""

    Settings: ClassVar[type[TaskSettings]]

    score_name = "Score"
    """How plots label it."""

    predicates: ClassVar[tuple[Predicate, ...]] = ()
    """Those of its facts, where they are fixed. A user's bias is checked against them."""

    def __init__(self, settings: Any) -> None:
        self.settings = settings

    def bias(self) -> Bias:
        given = self.settings.bias
        if self.settings.derived_bias:
            return self.derive_bias(self.settings.derived_bias)
        if given is None:
            return self.default_bias()
        bias = Bias(given.text, given.name)
        if self.predicates:
            bias.check_vocabulary(self.predicates)
        return bias

    def default_bias(self) -> Bias:
        return self.derive_bias(DerivedBias())

    def derive_bias(self, wanted: DerivedBias) -> Bias:
        raise InputError(f"no bias can be derived for {self.settings.type}; write one")

    def metric(self) -> Metric | None:
        """The domain's own distance, where it has one."""
        return None

    def keys_for_tests(self) -> dict[str, Any]:
        """Settings that a task for tests takes over from this one, on which the learner trains."""
        return {}

    def settings_for_model(self) -> Any:
        """What a saved model keeps of the task."""
        return self.settings

    def score_name_after(self, trained: Any) -> str:
        """What the score measures, for a learner that was trained on another task of this type."""
        return self.score_name

    def notes(self) -> list[str]:
        """What the user should be told once, before any run."""
        return []
