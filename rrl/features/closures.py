"""Transitive closures of relations that form chains, and objects that share a partner."""

from rrl.features.relations import has_cycles, has_paths, is_function
from rrl.features.survey import Survey


def offer_closures(survey: Survey) -> None:
    """A relation with cycles, such as a road map, gets none: it would be huge and say little."""
    writer = survey.writer
    for fact in survey.facts:
        if len(fact.types) != 2 or fact.types in survey.cells:
            continue
        (rows,) = writer.rows(fact)
        if fact.types[0] == fact.types[1] and has_paths(rows) and not has_cycles(rows):
            head = writer.name(f"{fact.name}_plus", fact.types, 2)
            bodies = fact("A", "B"), f"{fact('A', 'C')}, {head('C', 'B')}"
            meaning = f"a chain of {fact.name} leads from A to B"
            survey.derived.append(writer.define(head, *bodies, meaning=meaning))


def offer_groups(survey: Survey) -> None:
    """For a relation that puts objects into groups: whether two are in the same one."""
    writer = survey.writer
    for fact in survey.facts:
        if len(fact.types) != 2 or survey.is_fluent(fact) or survey.numeric & set(fact.types):
            continue
        for group, reverse in ((fact, fact.onto(1, 0)), (fact.onto(1, 0), fact)):
            if [*map(is_function, writer.rows(group, reverse))] == [True, False]:
                head = writer.name(f"same_{fact.name}", group.types[:1] * 2, 2)
                body = f"{group('A', 'C')}, {group('B', 'C')}"
                survey.derived.append(writer.define(head, body, meaning=body))
