"""The tables of an experiment: scores and costs, a sweep as a grid, and tests of significance."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Sequence

from rrl.errors import InputError, did_you_mean
from rrl.report.formats import BY_INTERVAL, Cell, Column, Table
from rrl.report.statistics import estimate, holm, welch
from rrl.storage.layout import ENVIRONMENT_STEPS, R_SQUARED, SIZES
from rrl.storage.results import Across, Results, VariantResults

_MOST_FOR_ALL_PAIRS = 8
_INTERVALS = "± is half of the 95% Student-t interval over seeds."
_FOR_THE_LEARNER = ("bias", "derived_bias", "mismatch_penalty")

_Filled = tuple[Column, Callable[[VariantResults], Cell]]


def seeds_text(variant: VariantResults) -> str:
    """How many seeds a figure rests on: `10`, or `7 of 10, 1 failed`."""
    done, failed = len(variant.seeds), len(variant.failed)
    planned = f" of {variant.planned}" if done < variant.planned else ""
    return f"{done}{planned}" + (f", {failed} failed" if failed else "")


def score_table(results: Results, level: float | None = None, measure: str = "score") -> Table:
    """A row for each variant: where it ends, how fast it learns, and what that costs."""
    variants, unit = results.variants, results.variants[0].record.unit
    _refuse_unknown(variants, measure)
    level = _usual_level(variants, measure) if level is None else level
    is_count = measure in SIZES or any(measure in variant.counters for variant in variants)
    columns: list[_Filled] = [
        (Column("variant"), lambda v: v.label),
        (Column("seeds", "d"), lambda v: len(v.seeds)),
    ]
    if any(len(variant.seeds) < variant.planned for variant in variants):
        columns += [
            (Column("failed", "d"), lambda v: len(v.failed)),
            (Column("not run", "d"), lambda v: v.planned - len(v.seeds) - len(v.failed)),
        ]
    notes = [*_meanings(variants, measure), _INTERVALS]
    if len({_length(variant) for variant in variants if variant.record.learns}) > 1:
        columns.append((Column(unit, "d"), _length))
        notes.append(f"The variants learn for different numbers of {unit}.")
    columns.append((Column(measure, BY_INTERVAL), lambda v: estimate(_finals(v, measure))))
    if not is_count:
        area = Column("area", BY_INTERVAL)
        columns.append((area, lambda v: estimate(v.area(measure) if _learns(v, measure) else [])))
        notes.append("Area is the curve's mean height" + _floor(variants, measure))
    if level is not None:
        heading, falling = f"to {level:g}", _falls_to(level, variants, measure)
        columns += _reaching(f"down {heading}" if falling else heading, level, measure, falling)
        notes.append(
            f"{'Down to' if falling else 'To'} {level:g} is the mean number of {unit}, "
            "among the seeds that reached it."
        )
    if measure == "score":
        columns += _costs(variants)
        notes.append("CPU s is for one run, with its tests and without compiling.")
    rows = [[cell(variant) for _, cell in columns] for variant in variants]
    return Table(_title(results), [column for column, _ in columns], rows, " ".join(notes))


def _refuse_unknown(variants: Sequence[VariantResults], measure: str) -> None:
    next((variant for variant in variants if measure in variant.columns), variants[0]).curve(
        measure
    )


def _learns(variant: VariantResults, measure: str) -> bool:
    return variant.record.learns and bool(variant.seeds) and measure in variant.columns


def _length(variant: VariantResults) -> int:
    return int(variant.steps[-1]) if variant.seeds else sum(variant.record.stages)


def _usual_level(variants: Sequence[VariantResults], measure: str) -> float | None:
    """Only a share has a level that is worth reaching whatever the task."""
    is_share = all(variant.record.scores_a_share for variant in variants)
    return 0.9 if measure == "score" and is_share else None


def _falls_to(level: float, variants: Sequence[VariantResults], measure: str) -> bool:
    """Of a measure such as `steps`, less may be better: it is reached from where it starts."""
    starts = [v.columns[measure][:, 0].mean() for v in variants if _learns(v, measure)]
    return measure not in ("score", "total_reward") and estimate(starts).mean > level


def _reaching(heading: str, level: float, measure: str, falling: bool) -> list[_Filled]:
    def reached(variant: VariantResults) -> list[float]:
        if not _learns(variant, measure):
            return []
        steps = variant.steps_to(level, measure, falling)
        return [step for step in steps if not math.isnan(step)]

    return [
        (Column(heading, ".0f"), lambda v: estimate(reached(v)).mean),
        (Column("reached", "d"), lambda v: len(reached(v)) if v.record.learns else math.nan),
    ]


def _costs(variants: Sequence[VariantResults]) -> list[_Filled]:
    def final(name: str) -> Callable[[VariantResults], Cell]:
        return lambda variant: estimate(_finals(variant, name)).mean

    headings = {ENVIRONMENT_STEPS: Column("env. steps", ",.0f")}
    headings |= {size: Column(size.removesuffix("_examples"), ".1f") for size in SIZES}
    return [
        (Column("CPU s", ".2f"), lambda v: estimate(v.cpu_seconds).mean),
        *(
            (column, final(name))
            for name, column in headings.items()
            if any(any(_finals(variant, name)) for variant in variants)
        ),
    ]


def _meanings(variants: Sequence[VariantResults], measure: str) -> list[str]:
    """What the score measures, and whether that is the same for all."""
    labels = defaultdict(list)
    for variant in variants:
        labels[variant.record.score].append(variant.label)
    names = [
        f"{name} ({', '.join(of)})" if len(labels) > 1 else name for name, of in labels.items()
    ]
    meanings = [f"Score: {'; '.join(names)}."] * (measure == "score" and names != ["Score"])
    differ = len(set(map(_tested_on, variants))) > 1
    return meanings + ["The variants are tested on different tasks."] * differ


def _floor(variants: Sequence[VariantResults], measure: str) -> str:
    is_r_squared = measure == "score" and any(v.record.score == R_SQUARED for v in variants)
    return ", with a negative R² as 0." if is_r_squared else "."


def _tested_on(variant: VariantResults) -> str:
    """The last test's task, less what only the learner is told."""
    last = variant.record.config.get("schedule", [{}])[-1]
    task = last.get("tested_on") or last.get("environment") or last.get("data") or {}
    return repr({key: it for key, it in task.items() if key not in _FOR_THE_LEARNER})


def across_table(across: Across, measure: str = "score") -> Table:
    """A row for each variant, and a column for each value at which its models were tested."""
    name, known = across.key.split(".")[-1], across.variants[0].columns
    if any(measure not in variant.columns for variant in across.variants):
        raise InputError(f"no measure {measure}; {did_you_mean(measure, known)}")
    columns = [Column("variant"), Column("seeds", "d")]
    columns += [Column(f"{name}={value}", BY_INTERVAL) for value in across.values]
    rows: list[list[Cell]] = [
        [variant.label, len(variant.seeds), *map(estimate, variant.columns[measure].T)]
        for variant in across.variants
    ]
    meaning = f"Score: {across.variants[0].record.score.split(', on ')[0]}. " * (measure == "score")
    return Table(f"{across.name}: {measure} by {across.key}", columns, rows, meaning + _INTERVALS)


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
        columns = [Column(down), *(Column(f"{across}={top}", BY_INTERVAL) for top in tops)]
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
    columns.append(Column("Holm p", ".2g"))
    note = "Two-sided. Holm's correction is over the tests of this table."
    if any(math.isnan(test.t) and not math.isnan(test.p) for test in tests):
        note += " Where neither side varies there is no t, and p is that of a permutation test."
    if any(unlike := [_unlike(*pair) for pair in pairs]):
        columns.append(Column("unlike in"))
        rows = [[*row, text] for row, text in zip(rows, unlike, strict=True)]
    return Table(f"{_title(results)}: Welch tests of the final {measure}", columns, rows, note)


def _unlike(first: VariantResults, second: VariantResults) -> str:
    """What, besides the learner, makes two final scores differ."""
    lengths = _length(first), _length(second)
    both_learn = first.record.learns and second.record.learns
    ways = {
        f"{first.record.unit} ({lengths[0]}, {lengths[1]})": both_learn
        and lengths[0] != lengths[1],
        "the task tested on": _tested_on(first) != _tested_on(second),
    }
    return "; ".join(way for way, holds in ways.items() if holds)


def _pairs(
    variants: Sequence[VariantResults], baseline: VariantResults | None
) -> list[tuple[VariantResults, VariantResults]]:
    if baseline is None and len(variants) <= _MOST_FOR_ALL_PAIRS:
        return [(later, earlier) for earlier, later in itertools.combinations(variants, 2)]
    baseline = baseline or variants[0]
    return [(variant, baseline) for variant in variants if variant is not baseline]


def _finals(variant: VariantResults, measure: str) -> list[float]:
    return list(variant.final(measure)) if variant.seeds and measure in variant.columns else []


def _title(results: Results) -> str:
    return results.name + (", on the target task" if results.aligned else "")
