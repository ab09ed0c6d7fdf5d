"""Whether no other choice has more, or less, of some quantity."""

import itertools
from collections.abc import Iterator

from rrl.features.concepts import Concepts
from rrl.features.relations import Extension, Relation, letters
from rrl.features.survey import Survey
from rrl.logic.facts import unpack

MAX_EXTREMES = 60  # for each type
MAX_FIELDS = 10


def offer_extremes(survey: Survey) -> None:
    writer, concepts = survey.writer, survey.concepts
    for owner in dict.fromkeys(quantity.types[:-1] for quantity in survey.quantities):
        if not survey.some_action_takes(owner):
            continue
        quantities = [it for it in survey.quantities if it.types[:-1] == owner]
        fields = _fields(survey, concepts, owner[0]) if len(owner) == 1 else [None]
        ranked = sorted(
            itertools.product(quantities, enumerate(fields)),
            key=lambda pair: pair[0].size + pair[1][0] / 2,
        )
        tests = [
            test
            for quantity, (_, field) in ranked[:MAX_EXTREMES]
            for test in _extremes(survey, quantity, field)
        ]
        known = [field for field in fields if field] + [
            it.onto(*range(len(owner))) for it in quantities
        ]
        writer.offer(*writer.distinct(tests, besides=known)[:MAX_EXTREMES])


def _extremes(survey: Survey, quantity: Relation, field: Relation | None) -> Iterator[Relation]:
    writer, owner = survey.writer, quantity.types[:-1]
    own, other, among = letters(len(owner)), letters(len(owner), "1"), ""
    rivals = quantity
    if field:
        among = f"_among_{field.name}"
        rivals = writer.name(f"{quantity.name}{among}", quantity.types)
        writer.define(rivals, f"{field('A')}, {quantity('A', 'B')}", tabled=True)
    for word, sign in (("most", ">"), ("least", "<")):
        size = quantity.size + (field.size if field else 0)
        head = writer.name(f"{word}_{quantity.name}{among}", owner, size)
        body = f"{rivals(*own, 'N')}, \\+ ({rivals(*other, 'M')}, M {sign} N)"
        meaning = (
            f"{','.join(own)} has the {word} {quantity.name}{among.replace('_among_', ' among ')}"
        )
        yield writer.define(head, body, meaning=meaning)


def _fields(survey: Survey, concepts: Concepts, kind: str) -> list[Relation | None]:
    """The sets of rivals: the legal choices of each action, and parts of those."""
    simple = concepts.plural(kind)
    sets = [it for it in survey.conditions if it.types == (kind,)] + simple
    parts = [each for it in sets for each in (it, concepts.complement(it))]
    choices = dict.fromkeys(_legal(survey, concepts, kind))
    narrowed = [concepts.both(it, part) if it else part for part in parts for it in choices]
    whole = [it or concepts.everything(kind) for it in choices]
    return [*choices, *survey.writer.distinct(narrowed, besides=whole)[:MAX_FIELDS]]


def _legal(survey: Survey, concepts: Concepts, kind: str) -> Iterator[Relation | None]:
    """Tests see facts and not the list of actions, so this finds the smallest set that holds all
    that an argument ever was. None stands for all objects."""
    offered = [unpack(sample.situation.actions) for sample in survey.samples]
    sets = [*concepts.simple(kind), *concepts.compound(kind), *_within_reach(survey, kind)]
    sets += [it for it in survey.conditions if it.types == (kind,)]
    rows = dict(zip(sets, survey.writer.rows(*sets), strict=True))
    (mentioned,) = survey.writer.rows(concepts.everything(kind))
    for action in survey.actions:
        for place in (place for place, own in enumerate(action.types) if own == kind):
            legal = tuple(
                known & {it.args[place : place + 1] for it in state if it.name == action.name}
                for state, known in zip(offered, mentioned, strict=True)
            )
            best: Relation | None = None
            held = mentioned
            covers = [
                it for it in sets if all(map(frozenset.issuperset, rows[it], legal, strict=True))
            ]
            for _ in range(2):
                cover = min(covers, key=lambda it: _size(_common(held, rows[it])), default=None)
                if cover and _size(_common(held, rows[cover])) < _size(held):
                    best, held = (
                        concepts.both(best, cover) if best else cover,
                        _common(held, rows[cover]),
                    )
            if any(len(state) > 1 for state in legal):
                yield best


def _within_reach(survey: Survey, kind: str) -> Iterator[Relation]:
    """The partners of a one-of-a-kind object, such as the towns next to the van's."""
    for single, fact in itertools.product(survey.singles, survey.facts):
        for start, end in itertools.permutations(range(len(fact.types)), 2):
            if (link := fact.onto(start, end)).types == (*single.types, kind) and fact != single:
                head = survey.writer.name(f"{fact.name}_of_{single.name}", (kind,), 2)
                yield survey.writer.define(head, f"{single('B')}, {link('B', 'A')}")


def _common(one: Extension, other: Extension) -> Extension:
    return tuple(map(frozenset.intersection, one, other, strict=True))


def _size(rows: Extension) -> int:
    return sum(map(len, rows))
