"""A result folder, read into arrays."""

import csv
import math
import os
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rrl.errors import InputError, did_you_mean
from rrl.storage import layout
from rrl.storage.layout import Row, VariantRecord

Values = NDArray[np.float64]


class Curve(NamedTuple):
    """Where a stage changes, the step occurs twice: tested on the old task, then on the new."""

    steps: Values
    values: Values  # a row for each seed


@dataclass(frozen=True)
class VariantResults:
    """The finished runs of one variant. Arrays have an entry, or a row, for each of `seeds`."""

    label: str
    record: VariantRecord
    seeds: list[int]
    failed: list[int]
    planned: int
    cpu_seconds: Values
    models: list[Path]
    counters: list[str]
    columns: dict[str, Values]  # those of the curves
    random_scores: Values  # of random play in the last test; NaN where that was not tried
    at_chance: list[int]  # the seeds that ended no better than that

    @property
    def measures(self) -> list[str]:
        return [name for name in self.columns if name not in ("seed", "step", "stage")]

    @property
    def steps(self) -> Values:
        return self.columns["step"][:1].ravel()

    @property
    def stage_changes(self) -> Values:
        """The steps at which a new stage starts."""
        return self.steps[1:][np.diff(self.columns["stage"][:1].ravel()) > 0]

    def curve(self, measure: str = "score") -> Curve:
        if measure not in self.columns:
            raise InputError(f"no measure {measure}; {did_you_mean(measure, self.measures)}")
        return Curve(self.steps, self.columns[measure])

    def final(self, measure: str = "score") -> Values:
        return self.curve(measure).values[:, -1:].ravel()

    def at(self, step: int, measure: str = "score") -> Values:
        """The test after `step` steps; at a change of stage, that of the stage which ends."""
        steps, values = self.curve(measure)
        if step not in steps:
            raise InputError(f"{self.label} has no test at step {step}")
        return values[:, np.searchsorted(steps, step)]

    def area(self, measure: str = "score") -> Values:
        """The area under each curve, over its length: the mean height.

        R² has no floor, and an untrained model's would swamp the rest, so there it counts from 0.
        """
        steps, values = self.curve(measure)
        if not self.seeds:
            return np.empty(0)
        if measure == "score" and self.record.score == layout.R_SQUARED:
            values = np.maximum(values, 0)
        return np.asarray(np.trapezoid(values, steps) / np.ptp(steps))

    def steps_to(self, level: float, measure: str = "score", falling: bool = False) -> Values:
        """The step of the first test that reaches a level; NaN for a run in which none does."""
        steps, values = self.curve(measure)
        beyond = (level - values if falling else values - level) >= -1e-12
        return np.array([next(iter(steps[row]), math.nan) for row in beyond])

    def last_stages(self, count: int = 1) -> VariantResults:
        """Only the last stages, with steps counted from their start: transfer beside scratch."""
        if not self.seeds:
            return self
        kept = self.columns["stage"][0] >= len(self.record.stages) - count
        columns = {name: values[:, kept] for name, values in self.columns.items()}
        columns["step"] = columns["step"] - columns["step"][:, :1]
        return replace(self, columns=columns)

    def labelled(self, label: str) -> VariantResults:
        return replace(self, label=label)


@dataclass(frozen=True)
class Results:
    name: str
    folder: Path
    variants: list[VariantResults]
    aligned: bool = False
    just_failed: int = 0  # runs that failed in the call of `run` that returned this

    def __getitem__(self, label: str) -> VariantResults:
        for variant in self.variants:
            if variant.label == label:
                return variant
        hint = did_you_mean(label, (variant.label for variant in self.variants))
        raise InputError(f"{self.folder} has no variant {label}; {hint}")

    def only(self, labels: Sequence[str]) -> Results:
        """Some variants, in the order given. A key of `variants` stands for its whole sweep."""
        chosen = [
            variant
            for label in labels
            for variant in [v for v in self.variants if v.record.family == label] or [self[label]]
        ]
        return replace(self, variants=list({v.label: v for v in chosen}.values()) or self.variants)

    def last_stages(self, count: int = 1) -> Results:
        variants = [variant.last_stages(count) for variant in self.variants]
        return replace(self, variants=variants, aligned=True)


class Across(NamedTuple):
    """An experiment's models, tested at each value of a setting: a column of results for each."""

    name: str
    folder: Path
    key: str
    values: list[str]
    variants: list[VariantResults]


def find_results(root: Path) -> list[Results]:
    """Every experiment at or below a folder."""
    if not root.is_dir():
        raise InputError(f"{root} is not a folder; give the one that `rrl run` wrote")
    folders = []
    for folder, inner, files in os.walk(root):
        if layout.MANIFEST in files:
            folders.append(Path(folder))
            inner[:] = set(inner) - {layout.RUN_FOLDERS}
    if not folders:
        raise InputError(f"no results at or below {root}; `rrl run CONFIG` makes some")
    return [read_results(folder) for folder in sorted(folders)]


def read_results(folder: str | os.PathLike[str]) -> Results:
    folder = Path(folder)
    manifest = layout.read_manifest(folder)
    try:
        runs = _by_variant(folder / layout.RUNS)
        tests = _by_variant(folder / layout.CURVES, folder / layout.STAGE_STARTS)
        variants = [
            _variant(record, runs[record.label], tests[record.label], len(manifest.seeds), folder)
            for record in manifest.variants
        ]
    except (OSError, ValueError, KeyError, TypeError, csv.Error) as error:
        raise InputError(
            f"the tables in {folder} are missing or damaged ({type(error).__name__}: {error}); "
            "the same `rrl run` writes them again"
        ) from None
    return Results(manifest.name, folder, variants)


def _by_variant(*paths: Path) -> dict[str, list[Row]]:
    rows = defaultdict(list)
    for path in paths:
        with path.open(encoding="utf-8-sig", newline="") as file:
            for row in csv.DictReader(file):
                rows[row.pop("variant")].append(row)
    return rows


def _variant(
    record: VariantRecord, runs: list[Row], tests: list[Row], planned: int, folder: Path
) -> VariantResults:
    finished = {int(run["seed"]): run for run in runs if run["status"] == "ok"}
    curves = defaultdict(list)
    for test in sorted(tests, key=lambda test: (int(test["stage"]), int(test["step"]))):
        curves[int(test["seed"])].append(test)
    seeds = sorted(finished.keys() & curves.keys())  # a live folder's tables can be a run apart
    columns = {
        name: np.array([[float(test[name] or "nan") for test in curves[seed]] for seed in seeds])
        if seeds
        else np.empty((0, 0))
        for name in dict.fromkeys([*layout.CURVE_COLUMNS[1:], *_filled(tests)])
    }
    fixed = (*layout.RUN_COLUMNS, *layout.CHANCE_COLUMNS)
    score, beats = ([finished[seed].get(it) for seed in seeds] for it in layout.CHANCE_COLUMNS)
    return VariantResults(
        label=record.label,
        record=record,
        seeds=seeds,
        failed=[int(run["seed"]) for run in runs if run["status"] == "failed"],
        planned=planned,
        cpu_seconds=np.array([float(finished[seed]["cpu_seconds"]) for seed in seeds]),
        models=[folder / finished[seed]["model"] for seed in seeds],
        counters=[name for name in _filled(runs) if name not in fixed],
        columns=columns,
        random_scores=np.array([float(each or "nan") for each in score]),
        at_chance=[seed for seed, did in zip(seeds, beats, strict=True) if did == "0"],
    )


def _filled(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(name for row in rows for name, cell in row.items() if cell))
