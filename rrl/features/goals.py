"""A relation that never changes, beside one of the same types that does, may be a goal for it."""

import itertools
from collections.abc import Iterator
from functools import partial

from rrl.features.relations import Relation, letters
from rrl.features.survey import Survey

MAX_GOALS = 6


def offer_goals(survey: Survey) -> None:
    writer = survey.writer
    for goal, state in list(_pairs(survey))[: len(survey.declared.goals) or MAX_GOALS]:
        survey.goals.append(goal)
        own, stem = letters(len(goal.types)), goal.name.removeprefix("goal_")
        wanted, holds = goal(*own), state(*own)
        for name, body in (("met", f"{wanted}, {holds}"), ("unmet", f"{wanted}, \\+ {holds}")):
            head = writer.name(f"{name}_{stem}", goal.types)
            survey.derived.append(writer.define(head, body, meaning=body))
        survey.unmet[state.literal.predicate] = survey.derived[-1]
        if len(goal.types) == 2 and goal.types[0] == goal.types[1]:
            for upper, lower in ((0, 1), (1, 0)):
                _offer_misplaced(survey, goal.onto(upper, lower), state.onto(upper, lower))


def _pairs(survey: Survey) -> Iterator[tuple[Relation, Relation]]:
    facts = {fact.literal.predicate: fact for fact in survey.facts}
    if survey.declared.goals:
        yield from ((facts[goal], facts[state]) for goal, state in survey.declared.goals.items())
        return
    listed = [fact for fact in survey.facts if fact.types and fact not in survey.singles]
    for goal in itertools.filterfalse(partial(_is_a_type, survey), listed):
        for fluent in filter(survey.is_fluent, listed):
            for state in [fluent, fluent.onto(1, 0)] if len(fluent.types) == 2 else [fluent]:
                if goal.types == state.types and not survey.is_fluent(goal):
                    pairs = zip(*survey.writer.rows(goal, state), strict=True)
                    if any(wanted & held for wanted, held in pairs):
                        yield goal, state


def _is_a_type(survey: Survey, fact: Relation) -> bool:
    """Whether it holds of every object that it could."""
    places = [it.onto(at) for it in survey.facts for at, _ in enumerate(it.types)]
    own, *others = survey.writer.rows(fact, *(it for it in places if it.types == fact.types))
    return bool(others) and all(
        all(map(frozenset.issuperset, own, rows, strict=True)) for rows in others
    )


def _offer_misplaced(survey: Survey, goal: Relation, state: Relation) -> None:
    """A structure is built from its base: what rests on something wrong must move as well."""
    head = survey.writer.name(f"misplaced_{state.name}", goal.types[:1], 2)
    wanted, holds = goal("A", "B"), state("A", "B")
    bodies = f"{wanted}, \\+ {holds}", f"{holds}, \\+ {wanted}", f"{holds}, {head('B')}"
    meaning = f"{holds} and {wanted} disagree, for A or further along the chain"
    survey.derived.append(survey.writer.define(head, *bodies, meaning=meaning))
