"""The tables of an experiment: scores and costs, a sweep as a grid, and tests of significance."""

import itertools
from collections.abc import Sequence

import numpy as np

from rrl.report.formats import Cell, Column, Table
from rrl.report.statistics import estimate, holm, welch
from rrl.storage.layout import SIZES
from rrl.storage.results import Results, VariantResults

_MOST_FOR_ALL_PAIRS = 8
_INTERVALS = "± is half of the 95% Student-t interval over seeds."


def seeds_text(variant: VariantResults) -> str:
    """How many seeds a figure rests on: `10`, or `7 of 10, 1 failed`."""
    done, failed = len(variant.seeds), len(variant.failed)
    planned = f" of {variant.planned}" if done < variant.planned else ""
    return f"{done}{planned}" + (f", {failed} failed" if failed else "")


def score_table(results: Results, level: float = 0.9, measure: str = "score") -> Table:
    """A row for each variant: where it ends, how fast it learns, and what that costs."""
    variants = results.variants
    unit = variants[0].record.unit
    sizes = [size for size in SIZES if any(variant.final(size).any() for variant in variants)]
    has_gaps = any(len(variant.seeds) < variant.planned for variant in variants)
    columns = [
        Column("variant"),
        Column("seeds", "d"),
        *[Column("failed", "d"), Column("not run", "d")] * has_gaps,
        Column(measure, ".3f"),
        Column("area", ".3f"),
        Column(f"to {level:g}", ".0f"),
        Column("reached", "d"),
        Column("CPU s", ".2f"),
        *(Column(size.removesuffix("_examples"), ".1f") for size in sizes),
    ]

    def row(variant: VariantResults) -> list[Cell]:
        done, failed = len(variant.seeds), len(variant.failed)
        measured = measure if done else "score"
        steps = variant.steps_to(level, measured)
        reached = steps[~np.isnan(steps)]
        return [
            variant.label,
            done,
            *[failed, variant.planned - done - failed] * has_gaps,
            estimate(variant.final(measured)),
            estimate(variant.area(measured)),
            estimate(reached).mean,
            len(reached),
            estimate(variant.cpu_seconds).mean,
            *(estimate(variant.final(size)).mean for size in sizes),
        ]

    note = (
        f"{_INTERVALS} Area is the curve's mean height. "
        f"To {level:g} is the mean number of {unit}, among the seeds that reached it."
    )
    return Table(_title(results), columns, [row(variant) for variant in variants], note)


def grid_tables(results: Results, measure: str = "score") -> list[Table]:
    """For a sweep over two keys, the final values as a grid; one grid for each of `variants`."""
    tables = []
    for family, group in itertools.groupby(results.variants, lambda v: v.record.family):
        members = list(group)
        if len(members[0].record.sweep) != 2:
            continue
        down, across = members[0].record.sweep
        cells = {(v.record.sweep[down], v.record.sweep[across]): v for v in members}
        lefts, tops = (list(dict.fromkeys(values)) for values in zip(*cells, strict=True))
        columns = [Column(down), *(Column(f"{across}={top}", ".3f") for top in tops)]
        rows: list[list[Cell]] = [
            [left, *(estimate(_finals(cells[left, top], measure)) for top in tops)]
            for left in lefts
        ]
        gaps = [f"{v.label} has {seeds_text(v)}" for v in members if len(v.seeds) < v.planned]
        note = f"{_INTERVALS} Seeds: {'; '.join([str(members[0].planned), *gaps])}."
        title = f"{_title(results)}: final {measure}" + (f" of {family}" if family else "")
        tables.append(Table(title, columns, rows, note))
    return tables


def comparison_table(
    results: Results, baseline: str | None = None, measure: str = "score"
) -> Table:
    """Welch tests of final values: all pairs of a few variants, or each against a baseline."""
    pairs = _pairs(results.variants, None if baseline is None else results[baseline])
    tests = [welch(_finals(first, measure), _finals(second, measure)) for first, second in pairs]
    columns = [Column("variant"), Column("against"), Column("difference", "+.3f")]
    columns += [Column("t", ".2f"), Column("df", ".1f"), Column("p", ".2g")]
    rows: list[list[Cell]] = [
        [first.label, second.label, *test, adjusted]
        for (first, second), test, adjusted in zip(
            pairs, tests, holm([test.p for test in tests]), strict=True
        )
    ]
    return Table(
        f"{_title(results)}: Welch tests of the final {measure}",
        [*columns, Column("Holm p", ".2g")],
        rows,
        "Two-sided. Holm's correction is over the tests of this table.",
    )


def _pairs(
    variants: Sequence[VariantResults], baseline: VariantResults | None
) -> list[tuple[VariantResults, VariantResults]]:
    if baseline is None and len(variants) <= _MOST_FOR_ALL_PAIRS:
        return [(later, earlier) for earlier, later in itertools.combinations(variants, 2)]
    baseline = baseline or variants[0]
    return [(variant, baseline) for variant in variants if variant is not baseline]


def _finals(variant: VariantResults, measure: str) -> list[float]:
    return list(variant.final(measure)) if variant.seeds else []


def _title(results: Results) -> str:
    return results.name + (", on the target task" if results.aligned else "")
