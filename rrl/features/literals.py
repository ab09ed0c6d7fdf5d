"""Tests of the facts themselves: one literal, or two that share a new variable."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from rrl.features.relations import Relation, letters
from rrl.features.signatures import Signature
from rrl.features.survey import Survey
from rrl.features.writer import one_of
from rrl.logic.terms import Value

MAX_FREE_ARITY = 3  # past this, not every mix of old and new variables is tried
MAX_PAIRS = 1000  # past this, a second literal has one argument; past it again, there is none


def offer_literals(survey: Survey) -> None:
    for relation, signature in _testable(survey):
        survey.writer.declare_type(relation)
        arity = len(relation.types)
        anchors = [{place: "+Old"} for place in range(arity)] if arity > MAX_FREE_ARITY else []
        for given in ({}, *anchors):
            for template in _variants(relation, signature, given, relation not in survey.roots):
                survey.writer.mode(template, relation)
    _offer_labels(survey)


def offer_pairs(survey: Survey) -> None:
    """A literal that only brings in a variable often tells nothing until a second one tests it."""
    testable = [pair for pair in _testable(survey) if pair[0] not in survey.roots]
    for arity in (MAX_FREE_ARITY, 1):
        if len(templates := list(_pairs(testable, arity, survey.measured))) <= MAX_PAIRS:
            for template in templates:
                survey.writer.mode(template)
            return


def _testable(survey: Survey) -> list[tuple[Relation, Signature]]:
    derived = [(it, Signature(it.name, it.types)) for it in survey.derived]
    return [*zip(survey.facts, survey.declared.signatures.values(), strict=True), *derived]


def _offer_labels(survey: Survey) -> None:
    """Which label an action's argument is."""
    labels: dict[str, dict[Value, None]] = defaultdict(dict)
    for action in survey.declared.actions.values():
        for kind, constants in zip(action.types, action.constants, strict=False):
            labels[kind] |= dict.fromkeys(constants)
    writer = survey.writer
    for kind, values in labels.items():
        if values:
            same = writer.define(writer.name("equal", (kind, kind)), "A = B")
            writer.declare_type(same)
            writer.mode(same("+A", one_of(values)), same)


def _mode(relation: Relation, sign: str, given: Mapping[int, str], stem: str = "") -> str:
    """With the given arguments, and variables with this sign for the others."""
    names = letters(len(relation.types), stem)
    return relation(*(given.get(place, sign + name) for place, name in enumerate(names)))


def _variants(
    relation: Relation,
    signature: Signature,
    given: Mapping[int, str],
    with_thresholds: bool = True,
    stem: str = "",
) -> Iterator[str]:
    """The literal with variables, then with a constant or a threshold at each place in turn."""
    sign = "+-" if len(relation.types) - len(given) <= MAX_FREE_ARITY else "-"
    yield _mode(relation, sign, given, stem)
    for place, constants in enumerate(signature.constants):
        if constants and place not in given:
            yield _mode(relation, sign, {**given, place: one_of(constants)}, stem)
    for place, thresholds in enumerate(signature.thresholds):
        if thresholds and with_thresholds and place not in given:
            literal = _mode(relation, sign, {**given, place: "-Number"}, stem)
            # "Some value is above t" is not the negation of "some value is at most t".
            for comparison in ("=<", ">"):
                yield f"{literal}, Number {comparison} {one_of(thresholds)}"


def _pairs(
    testable: Sequence[tuple[Relation, Signature]], max_arity: int, measured: set[str]
) -> Iterator[str]:
    places = defaultdict(list)
    for relation, signature in testable:
        for place, kind in enumerate(relation.types):
            if kind not in measured:
                places[kind].append((relation, signature, place))
    for of_one_type in places.values():
        for first, _, new_at in of_one_type:
            if len(first.types) > MAX_FREE_ARITY:
                continue
            opening = _mode(first, "+", {new_at: "-New"})
            for second, signature, tested_at in of_one_type:
                if len(second.types) > max_arity or (first, new_at) == (second, tested_at):
                    continue
                for test in _variants(second, signature, {tested_at: "New"}, stem="2"):
                    yield f"{opening}, {test}"
                yield f"{opening}, \\+ {second.onto(tested_at)('New')}"
