"""What every figure shares: its style, its files, and curves with 95% Student-t bands."""

import io
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from rrl.report.statistics import margins
from rrl.storage.layout import write_atomically
from rrl.storage.outputs import mark_of
from rrl.storage.results import Values

# Okabe and Ito's palette for colour-blind readers; markers tell the curves apart in grey.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000", "#888888")
_MARKERS = "os^DvPX*"
_LINES = ("-", "--", ":", "-.")
_REFERENCE_LINES = ((0, (5, 3)), (0, (1, 2)), (0, (6, 2, 1, 2)), (0, (2, 2, 2, 6)))
SUFFIXES = (".png", ".pdf")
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
_SMALL_TYPE = {"font.size": 8, "axes.titlesize": 8, "legend.fontsize": 7}  # for one column of two


class Look(NamedTuple):
    """What a paper may want otherwise. None leaves a text as it is, and an empty one removes it."""

    title: str | None = None
    xlabel: str | None = None
    ylabel: str | None = None
    size: tuple[float, float] | None = None  # in inches

    def apply(self, axes: Axes) -> None:
        if self.title is not None:
            axes.set_title(self.title, loc="left")
            axes.set_title("", loc="right")  # a caption says what the bands are
        if self.xlabel is not None:
            axes.set_xlabel(self.xlabel)
        if self.ylabel is not None:
            axes.set_ylabel(self.ylabel)


@contextmanager
def figure(
    path: Path, rows: int = 1, columns: int = 1, size: tuple[float, float] | None = None
) -> Iterator[list[Axes]]:
    """Panels to draw on, which are then saved as `path` plus `.png` and plus `.pdf`."""
    is_single = rows * columns == 1
    size = size or ((6.4, 4.2) if is_single else (4.6 * columns, 3.6 * rows))
    with matplotlib.rc_context(_STYLE | (_SMALL_TYPE if size[0] < 4.5 else {})):
        sheet = Figure(figsize=size, layout="constrained")
        yield list(sheet.subplots(rows, columns, squeeze=False).flat)
        path.parent.mkdir(parents=True, exist_ok=True)
        for suffix in SUFFIXES:
            file, data = Path(f"{path}{suffix}"), io.BytesIO()
            metadata = {"Subject": mark_of(file)} | (
                {"CreationDate": None} if suffix == ".pdf" else {}
            )
            sheet.savefig(data, format=suffix[1:], dpi=200 if is_single else 130, metadata=metadata)
            write_atomically(file, data.getvalue())


def draw_line(axes: Axes, places: Values, values: Values, index: int, opacity: float) -> Any:
    """The mean of `values`, which has a row for each seed, in the `index`th style."""
    means = values.mean(0) if len(values) else places
    lap, place = divmod(index, len(COLOURS))
    if len(values) > 1:
        low, high = means - margins(values), means + margins(values)
        axes.fill_between(places, low, high, color=COLOURS[place], alpha=opacity, linewidth=0)
    spacing = math.ceil(max(len(places), 1) / 13)
    style: dict[str, Any] = {"color": COLOURS[place], "linestyle": _LINES[lap % len(_LINES)]}
    style |= {"marker": _MARKERS[place], "markersize": 4, "markevery": (index % spacing, spacing)}
    return axes.plot(places, means, linewidth=1.5, **style)[0]


def draw_reference(axes: Axes, places: Values, heights: Values, index: int) -> Any:
    dashes = _REFERENCE_LINES[index % len(_REFERENCE_LINES)]
    return axes.plot(places, heights, color="#444444", linestyle=dashes, linewidth=1.1)[0]


def draw_legend(axes: Axes, lines: Sequence[Any], labels: Sequence[str]) -> None:
    sheet: Any = axes.figure
    size = matplotlib.rcParams["legend.fontsize"]
    room = (
        max(30, int(sheet.get_figwidth() * 112 / size)) if len(sheet.axes) == 1 else 54
    )  # characters
    columns = max(1, min(len(lines), room // (max(map(len, labels)) + 8)))
    below = matplotlib.transforms.offset_copy(axes.transAxes, sheet, y=-3.55 * size, units="points")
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
