"""What a search asks of a world."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

InTime = Callable[[], bool]
"""Whether there is time to go on."""


def always() -> bool:
    return True


class Estimate[Action](NamedTuple):
    """What a heuristic makes of a state."""

    steps: float = 0  # to a goal; infinite only at a proven dead end
    helpful: Sequence[Action] = ()  # legal actions that seem to lead there
    facts: int = 0  # a bit for each that holds, by which the state's novelty is judged


class Space[State, Action](ABC):
    """States are hashable values. With no `estimate` of its own, a space is searched in breadth."""

    price = 1.0
    """The work of visiting one state. Budgets count work, not time, so that runs repeat."""

    @abstractmethod
    def actions(self, state: State) -> Sequence[Action]: ...

    @abstractmethod
    def successor(self, state: State, action: Action) -> State:
        """The state after a legal action."""

    @abstractmethod
    def is_goal(self, state: State) -> bool: ...

    def is_legal(self, state: State, action: Action) -> bool:
        return action in self.actions(state)

    def outcomes(self, state: State, action: Action) -> Sequence[tuple[State, float]]:
        """Where actions are random: each distinct successor, with its probability."""
        return [(self.successor(state, action), 1.0)]

    def estimate(self, state: State) -> Estimate[Action]:
        return Estimate()

    def stand_in(self, state: State, action: Action, dropped: Action) -> Action | None:
        """A legal action that achieves what this one did, before another was dropped from its plan:
        to go from A to C, where the plan went from A to B and from B to C."""
        return None

    def indispensable(self, start: State, plan: Sequence[Action]) -> set[int]:
        """Places in a plan whose actions it is no use trying to do without."""
        return set()
