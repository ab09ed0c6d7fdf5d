"""Learning curves: means over seeds with 95% Student-t bands."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from rrl.errors import InputError
from rrl.report.statistics import margins
from rrl.report.tables import seeds_text
from rrl.storage.layout import PLOTS, SIZES, file_name
from rrl.storage.results import Results, VariantResults

# Okabe and Ito's palette for colour-blind readers; markers tell the curves apart in grey.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888")
_MARKERS = "os^DvPX*"
_LINES = ("-", "--", ":", "-.")
_PANELS_A_PAGE = 12
_STYLE: Any = {
    "text.parse_math": False,  # a label such as `$x$` is text
    "text.usetex": False,
    "pdf.fonttype": 42,
    "font.size": 10,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.grid.axis": "y",
    "grid.color": "#E4E4E4",
    "legend.frameon": False,
    "legend.fontsize": 9,
}
_SIZE_NAMES = {"leaves": "Leaves", "nodes": "Nodes in the tree"}


@contextmanager
def figure(path: Path, rows: int = 1, columns: int = 1) -> Iterator[list[Axes]]:
    """Panels to draw on, which are then saved as `path` plus `.png` and plus `.pdf`."""
    width, height = (6.4, 4.2) if rows * columns == 1 else (4.6 * columns, 3.6 * rows)
    with matplotlib.rc_context(_STYLE):
        sheet = Figure(figsize=(width, height), layout="constrained")
        yield list(sheet.subplots(rows, columns, squeeze=False).flat)
        path.parent.mkdir(parents=True, exist_ok=True)
        sheet.savefig(f"{path}.png", dpi=200 if rows * columns == 1 else 130)
        sheet.savefig(f"{path}.pdf", metadata={"CreationDate": None})


def draw_curves(
    axes: Axes, variants: Sequence[VariantResults], measure: str = "score", title: str = ""
) -> None:
    """A curve for each variant, with its band, its changes of stage and a legend below."""
    counts = {seeds_text(variant) for variant in variants}
    lines, labels = [], []
    opacity = min(0.16, 0.6 / len(variants))  # of each band, so that many do not hide the curves
    for index, variant in enumerate(variants):
        if measure in variant.columns and (measure not in SIZES or _has(variant, measure)):
            lines.append(_draw_curve(axes, variant, measure, index, opacity))
            labels.append(variant.label + (f" (n = {seeds_text(variant)})" * (len(counts) > 1)))
    for step in {step for variant in variants for step in variant.stage_changes}:
        axes.axvline(step, color="#777777", linestyle=(0, (2, 3)), linewidth=0.8, zorder=1)
    _label_axes(axes, variants, measure)
    axes.set_title(title, loc="left")
    axes.set_title(_basis(variants, counts), loc="right", fontsize=8, color="#555555")
    if lines:
        _legend(axes, lines, labels)


def _has(variant: VariantResults, measure: str) -> bool:
    return measure in variant.columns and bool(variant.columns[measure].any())


def _draw_curve(
    axes: Axes, variant: VariantResults, measure: str, index: int, opacity: float
) -> Any:
    steps, values = variant.curve(measure)
    means = values.mean(0) if variant.seeds else steps
    lap, place = divmod(index, len(COLOURS))
    if len(variant.seeds) > 1:
        margin = margins(values)
        low, high = means - margin, means + margin
        axes.fill_between(steps, low, high, color=COLOURS[place], alpha=opacity, linewidth=0)
    spacing = math.ceil(max(len(steps), 1) / 13)
    style: dict[str, Any] = {"color": COLOURS[place], "linestyle": _LINES[lap % len(_LINES)]}
    style |= {"marker": _MARKERS[place], "markersize": 4, "markevery": (index % spacing, spacing)}
    return axes.plot(steps, means, linewidth=1.5, **style)[0]


def _label_axes(axes: Axes, variants: Sequence[VariantResults], measure: str) -> None:
    record = variants[0].record
    name = _SIZE_NAMES.get(measure, measure.replace("_", " ").capitalize())
    scores = {variant.record.score for variant in variants}
    axes.set_ylabel(record.score if measure == "score" and len(scores) == 1 else name)
    axes.set_xlabel(f"Training {record.unit}")
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 2.5, 5, 10]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.margins(x=0.015)
    drawn = [v.columns[measure].ravel() for v in variants if measure in v.columns]
    values = np.concatenate([[0.0], *drawn])
    if np.nanmin(values) >= 0:
        is_share = np.nanmax(values) <= 1 and measure not in SIZES
        axes.set_ylim(*((-0.02, 1.02) if is_share else (0, None)))
    elif measure == "score" and np.nanmin(values) < -1:  # an untrained model's R² has no floor
        lowest = min([-0.1, *(value for v in variants if v.seeds for value in v.final())])
        axes.set_ylim(lowest * 1.05, 1.02)


def _basis(variants: Sequence[VariantResults], counts: set[str]) -> str:
    has_bands = any(len(variant.seeds) > 1 for variant in variants)
    seeds = [f"n = {count}" for count in counts if len(counts) == 1]
    return "; ".join([*seeds, *["mean and 95% interval"] * has_bands])


def _legend(axes: Axes, lines: list[Any], labels: list[str]) -> None:
    room = 80 if len(axes.figure.axes) == 1 else 54  # in characters
    columns = max(1, min(len(lines), room // (max(map(len, labels)) + 8)))
    below = matplotlib.transforms.offset_copy(axes.transAxes, axes.figure, y=-32, units="points")  # type: ignore[arg-type]
    legend = axes.legend(
        lines,
        ["label"] * len(lines),  # matplotlib would hide one that starts with an underscore
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=below,
        ncols=math.ceil(len(lines) / math.ceil(len(lines) / columns)),
    )
    for text, label in zip(legend.get_texts(), labels, strict=True):
        text.set_text(label if len(label) <= room else f"{label[: room - 25]}…{label[-24:]}")


def plot_results(results: Results, measures: Sequence[str] = ()) -> list[Path]:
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
            _draw_page(path, page, measure, results.aligned)
            paths.append(Path(f"{path}.png"))
    return paths


def _usual_measures(variants: Sequence[VariantResults]) -> list[str]:
    own = (name for v in variants for name in v.measures if name not in (*SIZES, *v.counters))
    sizes = [size for size in SIZES[1:] if any(_has(variant, size) for variant in variants)]
    return [*dict.fromkeys(own), *sizes]


_Panel = tuple[str, list[VariantResults]]


def _panels(results: Results) -> list[_Panel]:
    """One panel while the colours last; beyond that, one for each row of the sweep."""
    if len(results.variants) <= len(COLOURS):
        return [(results.name, results.variants)]
    groups = defaultdict(list)
    for variant in results.variants:
        parts = [variant.record.family, *map("=".join, variant.record.sweep.items())]
        title = ", ".join(filter(None, parts[:-1])) or results.name
        groups[title].append(variant.labelled(parts[-1]))
    return [
        (title, members[start : start + len(COLOURS)])
        for title, members in groups.items()
        for start in range(0, len(members), len(COLOURS))
    ]


def _draw_page(path: Path, panels: list[_Panel], measure: str, aligned: bool) -> None:
    columns = min(3, math.ceil(math.sqrt(len(panels))))
    with figure(path, math.ceil(len(panels) / columns), columns) as all_axes:
        for axes, (title, variants) in zip(all_axes, panels, strict=False):
            draw_curves(axes, variants, measure, title)
            axes.set_xlabel(axes.get_xlabel() + " on the target task" * aligned)
        used = all_axes[: len(panels)]
        lows, highs = zip(*(axes.get_ylim() for axes in used), strict=True)
        for axes in used:
            axes.set_ylim(min(lows), max(highs))
        for axes in all_axes[len(panels) :]:
            axes.remove()
