"""Finds the actions that cannot matter in a state, and so are the same as doing nothing.

Domains before 2018 seldom state preconditions. They write `move(?a, ?b) ^ at(?a) ^ road(?a, ?b)`
in their transitions, so that nearly all of thousands of actions do nothing. Here each mention of an
action has guards: conditions on the state, without which that mention cannot affect its formula.
"""

import math
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from rrl.environments.rddl.choices import Choices
from rrl.environments.rddl.expressions import Evaluator, Remembered, Tensor, Values, operands

_NEUTRAL = {"^": True, "&": True, "*": True, "|": False}  # what an operand's siblings must be

Guard = tuple[Any, bool]
"""An expression, and the truth value that it must have."""


class _Mention(NamedTuple):
    cells: Tensor  # the action's cell, in each instance of the mention that static guards allow
    guards: list[tuple[Any, bool, Tensor]]  # the others, with each instance's place in their value


class Relevance:
    def __init__(self, evaluate: Evaluator, choices: Choices) -> None:
        self._evaluate, self._choices = evaluate, choices
        model = evaluate.simulator.rddl
        self._always = np.zeros(len(choices.idle), bool)
        # A precondition may call for an action that has no effect.
        for rule in model.preconditions:
            for name in evaluate.reads(rule, "action-fluent"):
                self._always[choices.cell_numbers[name]] = True
        formulas = [model.reward, *(formula for _, formula in model.cpfs.values())]
        mentions = [each for formula in formulas for each in self._mentions(formula, [])]
        for cells, guards in mentions:
            self._always[cells] |= not guards
        self._guarded = [each for each in mentions if not self._always[each.cells].all()]
        tested = {id(guard): guard for each in self._guarded for guard, *_ in each.guards}
        read = {key: evaluate.reads(guard, "state-fluent") for key, guard in tested.items()}
        self._remembered = {
            key: Remembered(partial(self._truths, guard), read[key])
            for key, guard in tested.items()
        }
        self.in_state = Remembered(self._relevant, chain(*read.values()))

    def _relevant(self, values: Values) -> Tensor:
        """For each choice, whether it may matter."""
        relevant = self._always.copy()
        for cells, guards in self._guarded:
            holds = ~relevant[cells]
            for guard, wanted, places in guards:
                if not holds.any():
                    break
                holds &= self._remembered[id(guard)](values)[places] == wanted
            relevant[cells[holds]] = True
        return relevant.take(self._choices.cells)

    def _truths(self, guard: Any, values: Values) -> Tensor:
        truths = self._evaluate(guard, values) != 0
        return np.broadcast_to(truths, self._evaluate.shape(guard)).ravel()

    def _mentions(self, expression: Any, guards: list[Guard]) -> Iterator[_Mention]:
        if not self._evaluate.reads(expression, "action-fluent"):
            return
        (kind, name), parts = expression.etype, operands(expression)
        if kind == "pvar" and name in self._choices.defaults:
            yield self._mention(expression, guards)
        for place, part in enumerate(parts):
            yield from self._mentions(part, guards + list(self._guards(expression, place)))

    def _guards(self, expression: Any, place: int) -> Iterator[Guard]:
        """What the other operands must be, if this one is to count."""
        (kind, name), parts = expression.etype, operands(expression)
        if kind in ("boolean", "arithmetic") and name in _NEUTRAL:
            for sibling in parts[:place] + parts[place + 1 :]:
                yield from self._implied(sibling, _NEUTRAL[name])
        elif (kind, name) == ("boolean", "=>"):
            yield from self._implied(parts[1 - place], place == 1)
        elif (kind, name) == ("control", "if") and place:
            yield from self._implied(parts[0], place == 1)

    def _implied(self, expression: Any, wanted: bool) -> Iterator[Guard]:
        kind, name = expression.etype
        if kind in ("boolean", "arithmetic") and _NEUTRAL.get(name) == wanted:
            for part in operands(expression):
                yield from self._implied(part, wanted)
        elif self._evaluate.is_known(expression):
            yield expression, wanted

    def _mention(self, action: Any, guards: list[Guard]) -> _Mention:
        evaluate, name = self._evaluate, action.etype[1]
        numbers = self._choices.cell_numbers[name]
        if operands(action):  # its arguments vary with the state
            return _Mention(numbers.ravel(), [])
        initial, shape = evaluate.simulator.init_values, evaluate.shape(action)
        cells = np.broadcast_to(evaluate(action, {name: numbers}), shape).ravel()
        instances, changing = np.arange(len(cells)), []
        for guard, wanted in guards:
            inner = len(cells) // math.prod(evaluate.shape(guard))  # its scope begins the action's
            if evaluate.reads(guard, "state-fluent"):
                changing.append((guard, wanted, inner))
            else:
                instances = instances[self._truths(guard, initial)[instances // inner] == wanted]
        placed = [(guard, wanted, instances // inner) for guard, wanted, inner in changing]
        return _Mention(cells[instances], placed[::-1])
