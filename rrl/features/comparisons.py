"""Numbers compared across facts, which carries over to worlds where a threshold does not."""

import itertools
from collections.abc import Iterator

from rrl.features.relations import Relation, distance, is_function, letters
from rrl.features.survey import Survey

MAX_COMBINED = 3  # the numbers of one object that are divided, subtracted and multiplied
MAX_SINGLE_NUMBERS = 10


def stated_quantities(survey: Survey) -> list[Relation]:
    """The numbers that facts give to objects, also as seen from a one-of-a-kind object."""
    writer, found = survey.writer, []
    for view in survey.views:
        if view in survey.singles or view.types in survey.cells:
            continue
        numbers = [place for place, kind in enumerate(view.types) if kind in survey.numeric]
        for number, owner in itertools.product(numbers, range(len(view.types))):
            if owner == number or view.types[owner] in survey.measured:
                continue
            name = view.name if len(numbers) == 1 else f"{view.name}_{number + 1}"
            found.append(view.onto(owner, number)._replace(name=name))
            others = set(range(len(view.types))) - {owner, number}
            for other, single in itertools.product(sorted(others), survey.singles):
                if single.types == view.types[other : other + 1] != found[-1].types[1:]:
                    link = view.onto(other, owner, number)
                    head = writer.name(f"{name}_from_{single.name}", link.types[1:], 2)
                    found.append(writer.define(head, f"{single('C')}, {link('C', 'A', 'B')}"))
    found = writer.distinct([*found, *_of_partners(survey, found)])
    return [it for it, rows in zip(found, writer.rows(*found), strict=True) if is_function(rows)]


def _of_partners(survey: Survey, quantities: list[Relation]) -> Iterator[Relation]:
    """An action's object may stand for another that has the number, as a door for its room."""
    pairs = [it for it in survey.facts if len({*it.types} - survey.numeric) == 2 == len(it.types)]
    for fact, quantity in itertools.product(pairs, quantities):
        for link in (fact, fact.onto(1, 0)):
            if link.types[0] in survey.chosen and link.types[1] == quantity.types[0]:
                types = link.types[0], quantity.types[1]
                head = survey.writer.name(f"{quantity.name}_of_{link.name}", types, 2)
                yield survey.writer.define(head, f"{link('A', 'C')}, {quantity('C', 'B')}")


def offer_comparisons(survey: Survey) -> None:
    quantities = stated_quantities(survey)
    singles = [
        single.onto(place)
        for single in survey.singles
        for place, kind in enumerate(single.types)
        if kind in survey.numeric
    ][:MAX_SINGLE_NUMBERS]
    _offer_in_scope(survey)
    _offer_of_the_state(survey, singles)
    for quantity in quantities:
        _offer_against_limits(survey, quantity, singles)
    for one, other in itertools.product(quantities, repeat=2):
        _offer_between(survey, one, other)
    survey.quantities += [*quantities, *_combined(survey, quantities), *_gaps(survey)]


def _offer_in_scope(survey: Survey) -> None:
    """Between variables of one type, and against any fact that holds such a number."""
    writer = survey.writer
    places = [kind for relation in survey.facts + survey.actions for kind in relation.types]
    for kind in sorted(survey.numeric):
        if places.count(kind) < 2:
            continue
        less = writer.define(writer.name("less", (kind, kind)), "A < B")
        writer.offer(less)
        if any(kind in relation.types for relation in survey.roots + survey.actions):
            for fact in survey.facts:
                for place, own in enumerate(fact.types):
                    if own == kind and fact not in survey.roots:
                        some = fact.onto(place)("-Number")
                        writer.mode(f"{some}, {less('Number', '+Old')}", less)
                        writer.mode(f"{some}, {less('+Old', 'Number')}", less)


def _varies(survey: Survey, tests: list[Relation], domain: list[Relation]) -> list[Relation]:
    """Those that do not hold wherever they could."""
    return survey.writer.distinct(tests, besides=domain)


def _offer_of_the_state(survey: Survey, singles: list[Relation]) -> None:
    writer, tests = survey.writer, []
    for one, other in itertools.combinations(singles, 2):
        forms = {"exceeds": "N > M"} if one.types != other.types else {}
        if survey.signed.issuperset(one.types + other.types):
            forms["outweighs"] = "N + M > 0"
        for word, test in forms.items():
            body = f"{one('N')}, {other('M')}, {test}"
            head = writer.name(f"{one.name}_{word}_{other.name}", ())
            tests.append(writer.define(head, body, meaning=body))
    always = writer.define(writer.name("always", ()), "true")
    writer.offer(*_varies(survey, tests, [always]))


def _offer_against_limits(survey: Survey, quantity: Relation, singles: list[Relation]) -> None:
    writer, tests = survey.writer, []
    for single, (word, sign) in itertools.product(singles, _ORDERS.items()):
        body = f"{quantity('A', 'N')}, {single('M')}, N {sign} M"
        head = writer.name(f"{quantity.name}_{word}_{single.name}", quantity.types[:1])
        tests.append(writer.define(head, body, meaning=body))
    tests = _varies(survey, tests, [quantity.onto(0)])
    writer.offer(*tests)
    survey.conditions += tests


_ORDERS = {"within": "=<", "at_least": ">="}


def _offer_between(survey: Survey, one: Relation, other: Relation) -> None:
    writer, types = survey.writer, (one.types[0], other.types[0])
    if one != other and types[0] == types[1]:
        body = f"{one('A', 'N')}, {other('A', 'M')}, N > M"
        head = writer.name(f"{one.name}_exceeds_{other.name}", types[:1])
        tests = _varies(survey, [writer.define(head, body, meaning=body)], [one.onto(0)])
        writer.offer(*tests)
        survey.conditions += tests
    if one == other or (types[0] != types[1] and survey.some_action_takes(types)):
        body = f"{one('A', 'N')}, {other('B', 'M')}, N > M"
        name = f"more_{one.name}" if one == other else f"{one.name}_exceeds_{other.name}"
        more = writer.define(writer.name(name, types), body, meaning=body)
        writer.offer(more)
        for link in survey.facts:  # than some partner's
            if one == other and link.types == types:
                for pair in itertools.product([("+A", "-B"), ("-B", "+A")], ["AB", "BA"]):
                    writer.mode(f"{link(*pair[0])}, {more(*pair[1])}", more)


def _combined(survey: Survey, quantities: list[Relation]) -> Iterator[Relation]:
    for kind in survey.chosen:
        own = [it for it in quantities if it.types[0] == kind][:MAX_COMBINED]
        for one, other in itertools.combinations(own, 2):
            for word, sign in {"per": "/", "minus": "-", "times": "*", "plus": "+"}.items():
                head = survey.writer.name(f"{one.name}_{word}_{other.name}", (kind, "amount"), 2)
                body = f"{one('A', 'N')}, {other('A', 'M')}, B is N {sign} M"
                yield survey.writer.define(head, body)


def _gaps(survey: Survey) -> Iterator[Relation]:
    """How far each object is from a one-of-a-kind position with as many coordinates, or from a
    one-of-a-kind object that has such coordinates too."""
    for single, fact in itertools.product(survey.singles, survey.facts):
        owners = [place for place, kind in enumerate(fact.types) if kind not in survey.numeric]
        numbers = [place for place, kind in enumerate(fact.types) if kind in survey.numeric]
        if len(owners) != 1 or fact.types[owners[0]] not in survey.chosen or not numbers:
            continue
        located = fact.onto(*owners, *numbers)
        own, other = letters(len(numbers), "1"), letters(len(numbers), "2")
        if set(single.types) <= survey.numeric and len(single.types) == len(numbers):
            origin = single(*other)
        elif single.types == located.types[:1]:
            origin = f"{single('Origin')}, {located('Origin', *other)}"
        else:
            continue
        gap = distance(own, other, is_straight=not survey.measured.isdisjoint(fact.types))
        head = survey.writer.name(
            f"gap_of_{fact.name}_to_{single.name}", (located.types[0], "amount"), 2
        )
        yield survey.writer.define(head, f"{origin}, {located('A', *own)}, B is {gap}")
