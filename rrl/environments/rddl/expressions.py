"""Walks pyRDDLGym's expressions, and has its simulator evaluate their parts."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pyRDDLGym.core.parser.expr import Expression

Tensor = NDArray[Any]
Values = Mapping[str, Any]
"""A tensor for each fluent, with an axis for each of its parameters."""

MAX_REMEMBERED_BYTES = 2**21  # for each function


def operands(expression: Any) -> list[Any]:
    return list(_expressions_in(expression.args))


def _expressions_in(nested: Any) -> Iterator[Any]:
    if isinstance(nested, Expression):
        yield nested
    elif isinstance(nested, list | tuple):
        for item in nested:
            yield from _expressions_in(item)


def parts_of(expression: Any) -> Iterator[Any]:
    yield expression
    for operand in operands(expression):
        yield from parts_of(operand)


def fluents_in(expression: Any) -> set[str]:
    """The names that it reads, with those of its variables and objects."""
    return {part.etype[1] for part in parts_of(expression) if part.etype[0] == "pvar"}


class Evaluator:
    """The value of a part has an axis for each variable in scope there, the innermost last."""

    def __init__(self, simulator: Any) -> None:
        self.simulator, self.kinds = simulator, simulator.rddl.variable_types

    def __call__(self, expression: Any, values: Values) -> Tensor:
        return np.asarray(self.simulator._sample(expression, values))

    def shape(self, expression: Any) -> tuple[int, ...]:
        objects = self.simulator.rddl.type_to_objects
        scope = self.simulator.traced.cached_objects_in_scope(expression)
        return tuple(len(objects[kind]) for _, kind in scope)

    def reads(self, expression: Any, kind: str) -> list[str]:
        return sorted(name for name in fluents_in(expression) if self.kinds.get(name) == kind)

    def is_known(self, expression: Any) -> bool:
        """Whether the state alone decides it, before any action or chance."""
        kinds = {self.kinds.get(name) for name in fluents_in(expression)}
        is_random = any(part.etype[0].startswith("random") for part in parts_of(expression))
        return not is_random and kinds <= {None, "state-fluent", "non-fluent"}


class Remembered:
    """A function of some state fluents, and of further hashable arguments."""

    def __init__(self, function: Callable[..., Tensor], fluents: Iterable[str]) -> None:
        self._function, self._fluents = function, sorted(set(fluents))
        self._results: dict[Any, Tensor] = {}

    def __call__(self, values: Values, *arguments: Any) -> Tensor:
        key = *[np.asarray(values[name]).tobytes() for name in self._fluents], *arguments
        if key not in self._results:
            result = self._function(values, *arguments)
            if len(self._results) * (result.nbytes + 400) > MAX_REMEMBERED_BYTES:
                self._results.clear()
            self._results[key] = result
        return self._results[key]
