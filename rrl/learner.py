"""What every regressor and agent offers to a run, a saved model and `rrl show`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from rrl.compilation import Floats
from rrl.logic.facts import Situation

Format = Literal["text", "prolog", "svg"]


class ModelSize(NamedTuple):
    leaves: int = 0
    nodes: int = 0
    stored_examples: int = 0


class Learner(ABC):
    needs_bias = True

    @abstractmethod
    def predict(self, situations: Sequence[Situation]) -> Floats:
        """A value for each action of each situation, in order. Changes nothing that is learned."""

    @abstractmethod
    def size(self) -> ModelSize: ...

    @abstractmethod
    def show(self, format: Format = "text") -> str: ...

    @abstractmethod
    def to_json(self) -> dict[str, Any]:
        """What has been learned, as plain JSON values."""

    @abstractmethod
    def restore(self, saved: Any) -> None:
        """Makes a new learner with the same settings predict as the one that was saved.

        `saved` is not trusted: what is wrong with it raises a `ValueError`.
        """

    def counters(self) -> dict[str, int]:
        """Counts for the curves, such as the uses of each of TgR's operators."""
        return {}

    def announce(self) -> None:  # noqa: B027
        """Hears that the task has just changed."""
