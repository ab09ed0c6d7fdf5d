"""Turns an instance's tensors into packed facts."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from rrl.compilation import Ints
from rrl.environments.rddl.choices import Choices
from rrl.environments.rddl.expressions import Values
from rrl.features import Declared, Sample, inferred
from rrl.features.signatures import Signature
from rrl.features.writer import Names
from rrl.logic.facts import constant_word, pack, predicate_word
from rrl.logic.terms import Predicate, Term, show_predicate

NOOP = Term("noop")
_VALUE = " value"  # ends the type of a fluent's number. No name in RDDL has a space.


def _signature(model: Any, fluent: str, names: Names, prefix: str = "") -> Signature:
    """A value other than a Boolean is a further argument. Enumerated values are labels."""
    kinds, value = list(model.variable_params[fluent]), model.variable_ranges[fluent]
    if value != "bool":
        kinds.append(value if value in model.type_to_objects else fluent.lower() + _VALUE)
    labels = [model.type_to_objects[kind] if kind in model.enum_types else () for kind in kinds]
    name = names.fresh(prefix + fluent.lower(), len(kinds))
    return Signature(name, tuple(kinds), tuple(map(tuple, labels)), ((),) * len(kinds))


class _Table:
    """A row for each cell of a fluent. A Boolean is a fact only where it is true."""

    def __init__(self, model: Any, fluent: str, names: Names) -> None:
        self.fluent, self.signature = fluent, _signature(model, fluent, names)
        objects = [model.type_to_objects[each] for each in model.variable_params[fluent]]
        name, arity = self.signature.literal.predicate
        self._rows = np.full(
            (math.prod(map(len, objects)), 1 + arity), predicate_word((name, arity))
        )
        for place, words in enumerate(np.meshgrid(*map(_words, objects), indexing="ij"), 1):
            self._rows[:, place] = words.ravel()
        kind = model.variable_ranges[fluent]
        self._is_boolean = kind == "bool"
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

    def __init__(self, simulator: Any, choices: Choices, is_concurrent: bool) -> None:
        model, names = simulator.rddl, Names([NOOP.predicate])
        self._state = [_Table(model, fluent, names) for fluent in model.state_fluents]
        kinds = {
            fluent: _signature(
                model, fluent, names, "not_" * (model.variable_defaults[fluent] is True)
            )
            for fluent in choices.defaults
        }
        self.actions = [
            Term(kinds[fluent].name, _arguments(model, choices, choice))
            for choice, fluent in enumerate(choices.fluents)
        ]
        self.action_signatures = [*kinds.values(), Signature(NOOP.name, ())]
        static = [_Table(model, fluent, names) for fluent in model.non_fluents]
        self.static = b"".join(table.packed(simulator.init_values) for table in static)
        self.constant = [table.signature for table in static]
        for kind, objects in model.type_to_objects.items():
            if kind not in model.enum_types:
                self.constant.append(Signature(names.fresh(kind.lower(), 1), (kind,)))
                self.static += pack(Term(self.constant[-1].name, (name,)) for name in objects)
        marks = {
            fluent: kind._replace(name=names.fresh(f"chosen_{kind.name}", len(kind.types)))
            for fluent, kind in kinds.items()
        }
        pairs = zip(choices.fluents, self.actions, strict=True)
        self._chosen = [pack([Term(marks[fluent].name, action.args)]) for fluent, action in pairs]
        self.changing = [table.signature for table in self._state]
        self.changing += marks.values() if is_concurrent else ()

    def packed(self, values: Values, chosen: tuple[int, ...]) -> bytes:
        facts = [table.packed(values) for table in self._state]
        return b"".join(facts + [self._chosen[choice] for choice in chosen])


def _arguments(model: Any, choices: Choices, choice: int) -> tuple[str | int, ...]:
    fluent, value = choices.fluents[choice], int(choices.values[choice])
    places = zip(model.variable_params[fluent], choices.index_of(choice), strict=True)
    objects = tuple(model.type_to_objects[kind][place] for kind, place in places)
    if (kind := model.variable_ranges[fluent]) == "bool":
        return objects
    return *objects, value if kind == "int" else model.type_to_objects[kind][value]


def declared(instances: Sequence[Facts], samples: Sequence[Sample]) -> Declared:
    """The domain states the types and the labels. The samples show which numbers occur."""
    seen = inferred(samples)
    shown = {**seen.signatures, **{term.predicate: each for term, each in seen.actions.items()}}

    def by_predicate(signatures: Iterable[Signature]) -> dict[Predicate, Signature]:
        return {it.literal.predicate: _with_numbers(it, shown) for it in signatures}

    changing = by_predicate(it for facts in instances for it in facts.changing)
    signatures = changing | by_predicate(instances[0].constant)
    actions = by_predicate(instances[0].action_signatures).values()
    return Declared(
        signatures,
        {action.literal: action for action in actions},
        frozenset(changing),
        rules="".join(f":- dynamic {show_predicate(each)}.\n" for each in signatures),
    )


def _with_numbers(signature: Signature, shown: Mapping[Predicate, Signature]) -> Signature:
    sampled = shown.get(signature.literal.predicate)
    if not (sampled and signature.types and signature.types[-1].endswith(_VALUE)):
        return signature
    return signature._replace(
        constants=(*signature.constants[:-1], sampled.constants[-1]),
        thresholds=(*signature.thresholds[:-1], sampled.thresholds[-1]),
    )
