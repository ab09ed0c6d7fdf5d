"""Without modes: the predicates that restate an example's label, or count the examples."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from rrl.datasets.ace.forms import Examples
from rrl.logic.terms import Predicate, Value

MIN_EXAMPLES = 10  # among fewer, a coincidence is too likely
MOSTLY = 0.9
STANDARD_ERRORS = 2.5

Labels = Mapping[str, Value]
Rows = list[tuple[str, tuple[Value, ...]]]  # of one predicate: each fact's example and arguments


class Suspect(NamedTuple):
    predicate: Predicate
    doubt: str | None = None  # why it may be a leak or a feature; None if it is surely no feature


def suspects(examples: Examples, labels: Labels) -> Iterator[Suspect]:
    by_predicate: dict[Predicate, Rows] = defaultdict(list)
    for example, facts in examples.items():
        for name, args in facts:
            by_predicate[name, len(args)].append((example, args))
    values = set(labels.values())
    signed = [example for flag in ("pos", "neg") for example, _ in by_predicate.get((flag, 0), ())]
    for predicate, rows in by_predicate.items():
        name, arity = predicate
        if not arity and name in ("pos", "neg") and sorted(signed) == sorted(examples):
            yield Suspect(predicate)  # ACE's own flags for two classes
        elif not arity and name in values:
            if _share([labels[example] == name for example, _ in rows]) >= MOSTLY:
                yield Suspect(predicate)
        elif suspect := _copy(predicate, rows, labels, values) or _serial(predicate, rows, labels):
            yield suspect


def _share(truths: list[bool]) -> float:
    return sum(truths) / len(truths)


def _copy(predicate: Predicate, rows: Rows, labels: Labels, values: set[Value]) -> Suspect | None:
    """An argument that, where it is any example's label at all, is mostly that of its own."""
    for place in range(predicate[1]):
        pairs = [(args[place], labels[example]) for example, args in rows if args[place] in values]
        right = [said == label for said, label in pairs]
        if len(pairs) < min(MIN_EXAMPLES, len(labels)) or _share(right) < MOSTLY:
            continue
        by_label = defaultdict(list)
        for (_, label), is_right in zip(pairs, right, strict=True):
            by_label[label].append(is_right)
        if len(by_label) < 2 or sum(map(_share, by_label.values())) < MOSTLY * len(by_label):
            continue  # it merely says what most examples are
        if sum(right) >= MOSTLY * len(rows) and all(right):
            return Suspect(predicate)
        return Suspect(predicate, f"states the label in {sum(right)} of its {len(rows)} facts")
    return None


def _serial(predicate: Predicate, rows: Rows, labels: Labels) -> Suspect | None:
    """One whole number for each example: its name, or numbers that run on or only rise."""
    numbers = [args[0] for _, args in rows if len(args) == 1 and isinstance(args[0], int)]
    count = len(labels)
    if not len(rows) == len(set(numbers)) == len({example for example, _ in rows}) == count:
        return None
    if all(example == str(number) for (example, _), number in zip(rows, numbers, strict=True)):
        return Suspect(predicate)
    if count < MIN_EXAMPLES or (
        max(numbers) - min(numbers) >= count and sorted(numbers) != numbers
    ):
        return None
    in_order = [labels[example] for _, (example, _) in sorted(zip(numbers, rows, strict=True))]
    doubt = "numbers the examples, and their labels follow that order"
    return Suspect(predicate, doubt if _has_an_order(in_order) else None)


def _has_an_order(labels: list[Value]) -> bool:
    """Whether labels rise, fall, or resemble their neighbours, by more than chance explains."""
    codes = np.unique(
        [x if isinstance(x, int | float) else str(x) for x in labels], return_inverse=True
    )[1]
    centred = codes - codes.mean()
    places = np.arange(len(codes)) - (len(codes) - 1) / 2
    norm = float(np.linalg.norm(centred)) or 1.0
    trend = abs(centred @ places) / norm / np.linalg.norm(places)
    likeness = centred[1:] @ centred[:-1] / norm**2
    return bool(max(trend, likeness) * math.sqrt(len(codes)) > STANDARD_ERRORS)
