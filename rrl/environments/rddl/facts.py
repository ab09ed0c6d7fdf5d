"""Turns an instance's tensors into packed facts."""

import math
from typing import Any

import numpy as np

from rrl.compilation import Ints
from rrl.environments.rddl.choices import Choices
from rrl.environments.rddl.expressions import Values
from rrl.features.derived_bias import Names
from rrl.logic.facts import constant_word, pack, predicate_word
from rrl.logic.terms import Term

NOOP = Term("noop")


class _Table:
    """A row for each cell of a fluent. A Boolean is a fact where it is true; any other value is a
    further argument."""

    def __init__(self, model: Any, fluent: str, names: Names) -> None:
        self.fluent, kind = fluent, model.variable_ranges[fluent]
        self._is_boolean = kind == "bool"
        objects = [model.type_to_objects[each] for each in model.variable_params[fluent]]
        arity = len(objects) + (not self._is_boolean)
        symbol = predicate_word((names.fresh(fluent.lower(), arity), arity))
        self._rows = np.full((math.prod(map(len, objects)), 1 + arity), symbol)
        for place, words in enumerate(np.meshgrid(*map(_words, objects), indexing="ij"), 1):
            self._rows[:, place] = words.ravel()
        self._labels = (
            _words(model.type_to_objects[kind]) if kind in model.type_to_objects else None
        )

    def packed(self, values: Values) -> bytes:
        cells, rows = np.ravel(values[self.fluent]), self._rows
        if self._is_boolean:
            return rows.compress(cells, axis=0).tobytes()
        if self._labels is not None:
            rows[:, -1] = self._labels[cells]
            return rows.tobytes()
        sizes = np.abs(cells)  # the same words as `constant_word` gives
        rows[:, -1] = np.where(sizes > 1e-300, cells, 0.0).view(np.int64)
        return rows.compress(sizes < 1e308, axis=0).tobytes()


def _words(objects: list[str]) -> Ints:
    return np.array([constant_word(name) for name in objects], np.int64)


class Facts:
    """Names are in small letters. One that is taken gets an underscore at its end."""

    def __init__(self, simulator: Any, choices: Choices) -> None:
        model, names = simulator.rddl, Names([NOOP.predicate])
        self._state = [_Table(model, fluent, names) for fluent in model.state_fluents]
        self.actions = _actions(model, choices, names)
        static = [_Table(model, fluent, names) for fluent in model.non_fluents]
        self.static = b"".join(table.packed(simulator.init_values) for table in static)
        for kind, objects in model.type_to_objects.items():
            if kind not in model.enum_types:
                symbol = names.fresh(kind.lower(), 1)
                self.static += pack(Term(symbol, (name,)) for name in objects)
        marks = {
            (name, arity): names.fresh(f"chosen_{name}", arity)
            for name, arity in dict.fromkeys(action.predicate for action in self.actions)
        }
        self._chosen = [pack([Term(marks[each.predicate], each.args)]) for each in self.actions]

    def packed(self, values: Values, chosen: tuple[int, ...]) -> bytes:
        facts = [table.packed(values) for table in self._state]
        return b"".join(facts + [self._chosen[choice] for choice in chosen])


def _actions(model: Any, choices: Choices, names: Names) -> list[Term]:
    actions, symbols = [], {}
    for choice, (fluent, value) in enumerate(
        zip(choices.fluents, choices.values.tolist(), strict=True)
    ):
        kind, kinds = model.variable_ranges[fluent], model.variable_params[fluent]
        places = zip(kinds, choices.index_of(choice), strict=True)
        args = [model.type_to_objects[each][place] for each, place in places]
        if kind != "bool":
            args.append(value if kind == "int" else model.type_to_objects[kind][value])
        if fluent not in symbols:
            prefix = "not_" if kind == "bool" and not value else ""
            symbols[fluent] = names.fresh(prefix + fluent.lower(), len(args))
        actions.append(Term(symbols[fluent], tuple(args)))
    return actions
