"""How many partners of some kind an action's object has, such as its live neighbours, and
what their numbers add up to."""

import itertools
from collections.abc import Iterator

from rrl.features.comparisons import stated_quantities
from rrl.features.concepts import Concepts
from rrl.features.relations import Relation, is_function, letters
from rrl.features.signatures import thresholds
from rrl.features.survey import Survey
from rrl.features.writer import one_of

MAX_COUNTS = 12  # for each type
MAX_THRESHOLDS = 4
MAX_TOTALS = 4


def offer_counts(survey: Survey) -> None:
    writer, concepts = survey.writer, survey.concepts
    singly = [(kind,) for kind in survey.chosen if kind not in survey.measured]
    pairs = [action.types for action in survey.actions if len(action.types) == 2]
    for owner in dict.fromkeys(singly + pairs):
        counts = list(itertools.islice(_counts(survey, concepts, owner), 5 * MAX_COUNTS))
        counts = writer.distinct(counts)
        varied = [
            (count, cuts)
            for count, rows in zip(counts, writer.rows(*counts), strict=True)
            if (cuts := thresholds([row[-1] for state in rows for row in state], 9))
            and cuts != (0,)
        ]
        for count, cuts in varied[:MAX_COUNTS]:
            own = [f"+{name}" for name in letters(len(owner))]
            writer.declare_type(count)
            writer.mode(f"{count(*own, '-Count')}, Count > {one_of(cuts[:MAX_THRESHOLDS])}", count)
            if exact := cuts[1:MAX_THRESHOLDS]:
                writer.mode(count(*own, one_of(exact)), count)
            survey.quantities.append(count)
        if len(owner) == 1:
            survey.quantities += writer.distinct(list(_totals(survey, owner)))[:MAX_TOTALS]


def _totals(survey: Survey, owner: tuple[str, ...]) -> Iterator[Relation]:
    for link, amount in itertools.product(_links(survey, owner), stated_quantities(survey)):
        if link.types[1] == amount.types[0]:
            head = survey.writer.name(f"total_{amount.name}_of_{link.name}", (*owner, "amount"), 2)
            summed = f"{link('A', 'A1')}, {amount('A1', 'N')}"
            domain = survey.concepts.everything(owner[0])
            body = f"{domain('A')}, aggregate_all(sum(N), ({summed}), B)"
            yield survey.writer.define(head, body, meaning=f"B sums N in {summed}", tabled=True)


def _counts(survey: Survey, concepts: Concepts, owner: tuple[str, ...]) -> Iterator[Relation]:
    own = letters(len(owner))
    for link in _links(survey, owner):
        partner = link.types[len(owner) :]
        others, total = letters(len(partner), "1"), letters(len(owner) + 1)[-1]
        domain = concepts.everything(owner[0]) if len(owner) == 1 else link.onto(*range(len(owner)))
        if len(partner) == 1:
            kinds = concepts.plural(partner[0])
        else:
            kinds = [it for it in survey.facts if it.types == partner]
        filters = [("", "", 0)]
        for kind in kinds:
            filters.append((f"_{kind.name}", f", \\+ \\+ {kind(*others)}", kind.size))
            filters.append((f"_not_{kind.name}", f", \\+ {kind(*others)}", kind.size))
        for name, test, size in filters:
            counted = f"{link(*own, *others)}{test}"
            head = survey.writer.name(
                f"count_{link.name}{name}", (*owner, "count"), 1 + link.size + size
            )
            body = f"{domain(*own)}, aggregate_all(count, ({counted}), {total})"
            meaning = f"{total} counts the answers of {counted}".replace("\\+ \\+ ", "")
            yield survey.writer.define(head, body, meaning=meaning, tabled=True)


def _links(survey: Survey, owner: tuple[str, ...]) -> list[Relation]:
    """Relations with the owner's places first, which give it several partners."""
    size, links = len(owner), []
    for relation in survey.facts + survey.derived:
        places = list(range(len(relation.types)))
        for order in (places, places[-size:] + places[:-size]):
            link = relation.onto(*order)
            is_numeric = not survey.measured.isdisjoint(link.types) or link.types in survey.cells
            if link.types[:size] == owner and size < len(places) <= 2 * size and not is_numeric:
                links.append(link)
    links = survey.writer.distinct(links)
    listed = zip(links, survey.writer.rows(*links), strict=True)
    return [link for link, rows in listed if len(link.types) > size + 1 or not is_function(rows)]
