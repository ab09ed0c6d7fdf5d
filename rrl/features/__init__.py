"""The derived bias: tests for a task that comes without any.

Each generator offers one kind of test. It goes by what sample states show, and never by a name.
"""

from collections.abc import Callable, Collection, Iterable, Sequence

from rrl.features import (
    cells,
    chains,
    closures,
    comparisons,
    counts,
    extremes,
    goals,
    grids,
    literals,
    paths,
    singles,
    subgoals,
)
from rrl.features.survey import Declared, Operator, Sample, Survey, inferred
from rrl.logic.facts import Situation, pack
from rrl.logic.terms import Term

__all__ = [
    "GENERATORS",
    "Declared",
    "Operator",
    "Sample",
    "bias_from_examples",
    "derive_bias",
    "inferred",
]

GENERATORS: dict[str, Callable[[Survey], None]] = {  # later ones build on earlier ones
    "singles": singles.offer_singles,
    "goals": goals.offer_goals,
    "subgoals": subgoals.offer_subgoals,
    "grids": grids.offer_grids,
    "cells": cells.offer_cells,
    "closures": closures.offer_closures,
    "groups": closures.offer_groups,
    "literals": literals.offer_literals,
    "pairs": literals.offer_pairs,
    "chains": chains.offer_chains,
    "comparisons": comparisons.offer_comparisons,
    "paths": paths.offer_paths,
    "counts": counts.offer_counts,
    "extremes": extremes.offer_extremes,
}
_WITHOUT_ACTIONS = ("closures", "literals", "pairs", "comparisons")


def derive_bias(samples: Sequence[Sample], declared: Declared, kinds: Collection[str]) -> str:
    """The text of a bias with these kinds of test."""
    survey = Survey(samples, declared)
    for schema, action in zip(declared.actions, survey.actions, strict=True):
        survey.writer.declare("action", schema)
        survey.writer.declare_type(action)
    for fact in survey.facts:
        survey.writer.declare_type(fact)
    for kind, generator in GENERATORS.items():
        if kind in kinds:
            generator(survey)
    return survey.writer.text()


def bias_from_examples(
    examples: Iterable[Sequence[Term]], kinds: Collection[str] = GENERATORS
) -> str:
    """For a data set, whose examples have no actions."""
    samples = [Sample(Situation(pack(facts), b"", 0)) for facts in examples]
    return derive_bias(samples, inferred(samples), set(kinds).intersection(_WITHOUT_ACTIONS))
