"""An instance's ground actions. A choice gives one action fluent a value other than its default."""

import warnings
from collections.abc import Sequence
from typing import Any

import numpy as np
from pyRDDLGym.core.constraints import RDDLConstraints

from rrl.environments.rddl.expressions import Tensor
from rrl.errors import InputError

MAX_INTEGER_VALUES = 100


class Choices:
    """The cells of all the action fluents are numbered in one row, and so are the choices."""

    def __init__(self, simulator: Any) -> None:
        self.defaults = {name: np.asarray(each) for name, each in simulator.noop_actions.items()}
        if not self.defaults:
            raise InputError("the domain has no action-fluent")
        self.cell_numbers: dict[str, Tensor] = {}
        lowest, highest, first = [], [], 0
        for name, default in self.defaults.items():
            self.cell_numbers[name] = first + np.arange(default.size).reshape(default.shape)
            low, high = (
                np.broadcast_to(end, default.shape).ravel() for end in _range(simulator, name)
            )
            lowest.append(low)
            highest.append(high)
            first += default.size
        self.lowest, self.highest = np.concatenate(lowest), np.concatenate(highest)
        self.idle = np.concatenate([each.ravel() for each in self.defaults.values()]).astype(int)
        listed = [
            (name, cell, value)
            for name, cells in self.cell_numbers.items()
            for cell in cells.ravel().tolist()
            for value in range(self.lowest[cell], self.highest[cell] + 1)
            if value != self.idle[cell]
        ]
        self.fluents = [name for name, _, _ in listed]  # by choice
        self.cells = np.array([cell for _, cell, _ in listed], int)
        self.values = np.array([value for _, _, value in listed], int)

    def index_of(self, choice: int) -> tuple[int, ...]:
        """Its cell's place in its fluent's tensor."""
        cells = self.cell_numbers[self.fluents[choice]]
        return tuple(map(int, np.unravel_index(self.cells[choice] - cells.flat[0], cells.shape)))

    def tensors(self, chosen: Sequence[int]) -> dict[str, Tensor]:
        """The joint action, as the simulator takes it."""
        tensors = dict(self.defaults)
        for choice in chosen:
            name = self.fluents[choice]
            tensor = tensors[name] = tensors[name].copy()
            tensor.flat[self.cells[choice] - self.cell_numbers[name].flat[0]] = self.values[choice]
        return tensors


def _range(simulator: Any, name: str) -> tuple[Any, Any]:
    model = simulator.rddl
    kind = model.variable_ranges[name]
    if kind != "int":
        return 0, 1 if kind == "bool" else len(model.type_to_objects[kind]) - 1
    with warnings.catch_warnings(action="ignore"):  # of each precondition that is no bound
        low, high = RDDLConstraints(simulator, vectorized=True).bounds[name]
    low, high = np.ceil(low), np.floor(high)
    if not np.all(high - low < MAX_INTEGER_VALUES):
        raise InputError(
            f"the integer action {name} is not supported: no preconditions hold it between "
            f"constant bounds, with at most {MAX_INTEGER_VALUES} values"
        )
    return low.astype(int), high.astype(int)
