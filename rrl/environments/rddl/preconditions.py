"""Which choices may be added to a joint action under way.

A precondition speaks of the whole joint action, and may call for more (`exactly one for each
ranger`) as well as for less. So it is evaluated on intervals, for all candidates at once: a cell
that may still be chosen spans its range, and a candidate goes if the result is surely false.
"""

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from rrl.environments.rddl.choices import Choices
from rrl.environments.rddl.expressions import Evaluator, Remembered, Tensor, Values, operands


class Span(NamedTuple):
    """The least and the greatest value. The last axis has an entry for each candidate."""

    low: Tensor
    high: Tensor


def _negated(a: Span) -> Span:
    return Span(1 - a.high, 1 - a.low)


def _rising(function: Callable[..., Tensor]) -> Callable[..., Span]:
    return lambda *spans: Span(*(reduce(function, ends) for ends in zip(*spans, strict=True)))


def _minus(a: Span, b: Span | None = None) -> Span:
    return Span(-a.high, -a.low) if b is None else Span(a.low - b.high, a.high - b.low)


def _times(a: Span, b: Span) -> Span:
    corners = [x * y for x in a for y in b]
    return Span(reduce(np.minimum, corners), reduce(np.maximum, corners))


def _at_most(a: Span, b: Span) -> Span:
    return Span(1 * (a.high <= b.low), 1 * (a.low <= b.high))


def _equal(a: Span, b: Span) -> Span:
    return _both(_at_most(a, b), _at_most(b, a))


def _if(test: Span, a: Span, b: Span) -> Span:
    hull = np.minimum(a.low, b.low), np.maximum(a.high, b.high)
    ends = zip(a, b, hull, strict=True)
    return Span(*(np.where(test.low, x, np.where(test.high, either, y)) for x, y, either in ends))


_both, _either = _rising(np.minimum), _rising(np.maximum)
_OPERATIONS: dict[str, Callable[..., Span]] = {
    "+": _rising(np.add),
    "-": _minus,
    "*": _times,
    "^": _both,
    "&": _both,
    "|": _either,
    "min": _both,
    "max": _either,
    "~": lambda a, b=None: _negated(a if b is None else _equal(a, b)),
    "=>": lambda a, b: _either(_negated(a), b),
    "<=>": _equal,
    "==": _equal,
    "~=": lambda a, b: _negated(_equal(a, b)),
    "<=": _at_most,
    ">=": lambda a, b: _at_most(b, a),
    ">": lambda a, b: _negated(_at_most(a, b)),
    "<": lambda a, b: _negated(_at_most(b, a)),
    "if": _if,
}
_AGGREGATES: dict[str, Callable[..., Tensor]] = {
    "sum": np.sum,
    "avg": np.mean,
    "forall": np.min,
    "minimum": np.min,
    "exists": np.max,
    "maximum": np.max,
}

_Compiled = Callable[[Values, Span], Span]
"""From the state and the spans of all the action cells to the span of an expression."""


class _NoIntervalsError(Exception):
    """An action stands under an operation that is not in the tables above."""


class Precondition:
    def __init__(self, expression: Any, evaluate: Evaluator, choices: Choices, most: int) -> None:
        self._expression, self._evaluate = expression, evaluate
        self._choices, self._most = choices, most
        read = evaluate.reads(expression, "action-fluent")
        self._own = np.flatnonzero([name in read for name in choices.fluents])
        try:
            self._spans: _Compiled | None = self._compile(expression)
        except _NoIntervalsError:
            self._spans = None
        self.allows = Remembered(self._allows, evaluate.reads(expression, "state-fluent"))

    def _allows(self, values: Values, chosen: tuple[int, ...]) -> Tensor:
        """For each choice whether it may come next, and last whether the action may end here."""
        choices, own = self._choices, self._own
        if self._spans is None:
            endings = [*((*chosen, choice) for choice in own.tolist()), chosen, chosen]
            joint = ({**values, **choices.tensors(each)} for each in endings)
            verdicts = np.array([bool(self._evaluate(self._expression, each)) for each in joint])
        else:
            verdicts = self._spans(values, self._candidates(chosen)).high.astype(bool)
            verdicts = np.broadcast_to(verdicts, len(own) + 2)
        allowed = np.full(len(choices.cells) + 1, verdicts[-2])
        allowed[own], allowed[-1] = verdicts[:-2], verdicts[-1]
        return allowed

    def _candidates(self, chosen: tuple[int, ...]) -> Span:
        """A column for each choice that it reads, one for any other, and one for ending here."""
        choices, own, taken = self._choices, self._own, list(chosen)
        is_last = len(chosen) + 1 >= self._most
        ends = []
        for end in (choices.lowest, choices.highest):
            column = (choices.idle if is_last else end).astype(np.int32)
            cells = np.repeat(column[:, None], len(own) + 2, axis=1)
            cells[:, -1] = choices.idle
            cells[choices.cells[own], np.arange(len(own))] = choices.values[own]
            cells[choices.cells[taken]] = choices.values[taken, None]
            ends.append(cells)
        return Span(*ends)

    def _compile(self, expression: Any) -> _Compiled:
        evaluate, (kind, name) = self._evaluate, expression.etype
        shape = evaluate.shape(expression)
        if not evaluate.reads(expression, "action-fluent"):
            return lambda values, _: Span(*[1 * evaluate(expression, values)[..., None]] * 2)
        if kind == "pvar" and not operands(expression):
            numbers = np.broadcast_to(evaluate(expression, self._choices.cell_numbers), shape)
            return lambda _, cells: Span(cells.low[numbers], cells.high[numbers])
        if kind == "aggregation" and name in _AGGREGATES:
            (body,) = operands(expression)
            inner, sizes = self._compile(body), evaluate.shape(body)
            aggregate, axes = _AGGREGATES[name], tuple(range(len(shape), len(sizes)))
            return lambda values, cells: Span(
                *(
                    aggregate(np.broadcast_to(end, (*sizes, end.shape[-1])), axis=axes)
                    for end in inner(values, cells)
                )
            )
        if kind == "pvar" or name not in _OPERATIONS:
            raise _NoIntervalsError
        parts = [self._compile(part) for part in operands(expression)]
        return lambda values, cells: _OPERATIONS[name](*(part(values, cells) for part in parts))


class Implication:
    """The commonest form, `forall [action => condition]`, judges each Boolean action on its own,
    and so needs no column for each."""

    def __init__(self, action: Any, condition: Any, evaluate: Evaluator, choices: Choices) -> None:
        self._condition, self._evaluate, self._choices = condition, evaluate, choices
        self._cells = np.broadcast_to(
            evaluate(action, choices.cell_numbers), evaluate.shape(action)
        )
        self._in_state = Remembered(self._allowed, evaluate.reads(condition, "state-fluent"))

    def allows(self, values: Values, chosen: tuple[int, ...]) -> Tensor:
        return self._in_state(values)

    def _allowed(self, values: Values) -> Tensor:
        holds = np.broadcast_to(self._evaluate(self._condition, values), self._cells.shape)
        allowed = np.ones(len(self._choices.idle), bool)
        allowed[self._cells[holds == 0]] = False
        return np.append(allowed[self._choices.cells], True)


def precondition(
    rule: Any, evaluate: Evaluator, choices: Choices, most: int
) -> Precondition | Implication:
    body = rule
    while body.etype == ("aggregation", "forall"):
        (body,) = operands(body)
    if body.etype == ("boolean", "=>"):
        action, condition = operands(body)
        default = choices.defaults.get(action.etype[1]) if action.etype[0] == "pvar" else None
        is_plain = default is not None and not default.any() and not operands(action)
        if is_plain and evaluate.is_known(condition):
            return Implication(action, condition, evaluate, choices)
    return Precondition(rule, evaluate, choices, most)
