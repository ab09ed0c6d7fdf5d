"""Learning curves, and the scores of saved models against a setting."""

import itertools
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, NullLocator, StrMethodFormatter

from rrl.errors import InputError
from rrl.report.figures import (
    COLOURS,
    SUFFIXES,
    Look,
    draw_legend,
    draw_line,
    draw_reference,
    figure,
)
from rrl.report.tables import seeds_text
from rrl.storage.layout import PLOTS, R_SQUARED, SIZES, file_name
from rrl.storage.outputs import refuse_to_overwrite
from rrl.storage.results import Across, Results, Values, VariantResults

__all__ = ["Look", "draw_curves", "figure", "plot_across", "plot_results"]

_PANELS_A_PAGE = 12
_SIZE_NAMES = {"leaves": "Leaves", "nodes": "Nodes in the tree"}
_AS_IT_IS = Look()


def draw_curves(
    axes: Axes, variants: Sequence[VariantResults], measure: str = "score", title: str = ""
) -> None:
    """A curve for each variant, with its band, its changes of stage and a legend below."""
    longest = max(variants, key=lambda variant: variant.steps.max(initial=0))

    def points(variant: VariantResults) -> tuple[Values, Values]:
        return (
            variant.curve(measure) if variant.record.learns else _levels(variant, measure, longest)
        )

    _draw(axes, variants, measure, title, points)
    for step in {step for variant in variants for step in variant.stage_changes}:
        axes.axvline(step, color="#777777", linestyle=(0, (2, 3)), linewidth=0.8, zorder=1)
    units = dict.fromkeys(variant.record.unit for variant in variants)
    axes.set_xlabel(f"Training {' or '.join(units)}")
    axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 2.5, 5, 10]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.margins(x=0.015)


def _levels(
    variant: VariantResults, measure: str, longest: VariantResults
) -> tuple[Values, Values]:
    """What does not learn has one level in each stage: the mean of all its tests there."""
    steps, values = variant.curve(measure)
    if not variant.seeds:
        return steps, values
    stages = variant.columns["stage"][0]
    levels = np.array([[values[:, stages == stage].mean() for stage in stages]])
    return np.append(steps, longest.steps[-1]), np.append(levels, levels[:, -1:], axis=1)


def _draw(
    axes: Axes,
    variants: Sequence[VariantResults],
    measure: str,
    title: str,
    points: Callable[[VariantResults], tuple[Values, Values]],
) -> None:
    counts = {seeds_text(variant) for variant in variants}
    lines, labels, learners, baselines = [], [], itertools.count(), itertools.count()
    opacity = min(0.16, 0.6 / len(variants))  # of each band, so that many do not hide the curves
    for variant in variants:
        index = next(learners if variant.record.learns else baselines)
        if measure in variant.columns and (measure not in SIZES or _has(variant, measure)):
            places, values = points(variant)
            if variant.record.learns or not variant.seeds:
                lines.append(draw_line(axes, places, values, index, opacity))
            else:
                lines.append(draw_reference(axes, places, values.mean(0), index))
            labels.append(variant.label + (f" (n = {seeds_text(variant)})" * (len(counts) > 1)))
    _label_values(axes, variants, measure)
    axes.set_title(title, loc="left")
    axes.set_title(_basis(variants, counts), loc="right", fontsize="small", color="#555555")
    if lines:
        draw_legend(axes, lines, labels)


def _has(variant: VariantResults, measure: str) -> bool:
    return measure in variant.columns and bool(variant.columns[measure].any())


def _label_values(axes: Axes, variants: Sequence[VariantResults], measure: str) -> None:
    name = _SIZE_NAMES.get(measure, measure.replace("_", " ").capitalize())
    score, *others = {variant.record.score for variant in variants}
    axes.set_ylabel(score if measure == "score" and not others else name)
    drawn = [v.columns[measure] for v in variants if v.seeds and measure in v.columns]
    values = np.concatenate([[0.0], *(each.ravel() for each in drawn)])
    low, high = np.nanmin(values), np.nanmax(values)
    if measure == "score" and score == R_SQUARED and low < 0:  # an untrained model's has no floor
        low, high = min(-0.1, *(each[:, -1].min() for each in drawn)), 1
    elif low >= 0 and high <= 1:
        high = 1
    # By what was measured: the band of a few seeds may reach far beyond what is possible.
    axes.set_ylim(low - 0.02 * (high - low), high + 0.02 * (high - low))


def _basis(variants: Sequence[VariantResults], counts: set[str]) -> str:
    has_bands = any(len(variant.seeds) > 1 for variant in variants)
    seeds = [f"n = {count}" for count in counts if len(counts) == 1]
    return "; ".join([*seeds, *["mean and 95% interval"] * has_bands])


def plot_results(
    results: Results, measures: Sequence[str] = (), look: Look = _AS_IT_IS
) -> list[Path]:
    """Draws each measure into the folder's `plots`, and returns the PNG files."""
    finished = [variant for variant in results.variants if variant.seeds]
    if not finished:
        raise InputError(f"{results.folder} has no finished run to plot")
    for measure in measures:
        next((v for v in finished if measure in v.columns), finished[0]).curve(measure)
    panels = _panels(results)
    pages = [panels[at : at + _PANELS_A_PAGE] for at in range(0, len(panels), _PANELS_A_PAGE)]
    paths = []
    for measure in measures or _usual_measures(finished):
        for number, page in enumerate(pages, 1):
            parts = [file_name(measure), *["aligned"] * results.aligned]
            path = results.folder / PLOTS / "-".join(parts + [str(number)] * (number > 1))
            _make_way(path)
            is_named = bool(measures) or measure == "score"
            own_look = look if is_named else look._replace(ylabel=None)
            _draw_page(path, page, measure, results.aligned, own_look)
            paths.append(Path(f"{path}.png"))
    return paths


def _make_way(path: Path) -> None:
    for suffix in SUFFIXES:
        refuse_to_overwrite(Path(f"{path}{suffix}"))


def plot_across(across: Across, path: Path, measure: str, look: Look = _AS_IT_IS) -> None:
    """Numbers are set out by their size, and other values side by side."""
    try:
        places, is_numeric = np.array(across.values, float), True
    except ValueError:
        places, is_numeric = np.arange(len(across.values), dtype=float), False
    order = np.argsort(places)
    _make_way(path)
    with figure(path, size=look.size) as (axes,):
        _draw(
            axes,
            across.variants,
            measure,
            across.name,
            lambda v: (places[order], v.columns[measure][:, order]),
        )
        if is_numeric and 0 < 20 * places.min() <= places.max():
            axes.set_xscale("log")
            axes.xaxis.set_minor_locator(NullLocator())
        axes.set_xticks(places, across.values)
        axes.set_xlabel(across.key.split(".")[-1].replace("_", " ").capitalize())
        axes.set_ylabel(axes.get_ylabel().split(", on ")[0])  # the problems may be others now
        look.apply(axes)


def _usual_measures(variants: Sequence[VariantResults]) -> list[str]:
    own = (
        name
        for v in variants
        for name in v.measures
        if name not in (*SIZES, *v.counters)
        if name == "score" or not np.array_equal(v.columns[name], v.columns["score"])
    )
    sizes = [size for size in SIZES[1:] if any(_has(variant, size) for variant in variants)]
    return [*dict.fromkeys(own), *sizes]


_Panel = tuple[str, list[VariantResults]]


def _panels(results: Results) -> list[_Panel]:
    """One panel while the colours last; beyond that, one for each row of the sweep."""
    learners = [variant for variant in results.variants if variant.record.learns]
    if len(learners) <= len(COLOURS):
        return [(results.name, results.variants)]
    baselines = [variant for variant in results.variants if not variant.record.learns]
    groups = defaultdict(list)
    for variant in learners:
        parts = [variant.record.family, *map("=".join, variant.record.sweep.items())]
        title = ", ".join(filter(None, parts[:-1])) or results.name
        groups[title].append(variant.labelled(parts[-1]))
    return [
        (title, members[start : start + len(COLOURS)] + baselines)
        for title, members in groups.items()
        for start in range(0, len(members), len(COLOURS))
    ]


def _draw_page(path: Path, panels: list[_Panel], measure: str, aligned: bool, look: Look) -> None:
    columns = min(3, math.ceil(math.sqrt(len(panels))))
    with figure(path, math.ceil(len(panels) / columns), columns, look.size) as all_axes:
        for axes, (title, variants) in zip(all_axes, panels, strict=False):
            draw_curves(axes, variants, measure, title)
            axes.set_xlabel(axes.get_xlabel() + " on the target task" * aligned)
            (look if len(panels) == 1 else look._replace(title=None)).apply(axes)
        if look.title and len(panels) > 1:
            all_axes[0].figure.suptitle(look.title)
        used = all_axes[: len(panels)]
        lows, highs = zip(*(axes.get_ylim() for axes in used), strict=True)
        for axes in used:
            axes.set_ylim(min(lows), max(highs))
        for axes in all_axes[len(panels) :]:
            axes.remove()
