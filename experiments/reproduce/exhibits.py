"""Figures and tables, each with the configs that make it."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rrl.report.formats import Table
from rrl.report.plots import draw_curves, figure
from rrl.storage.results import VariantResults


class Panel(NamedTuple):
    title: str
    variants: Sequence[VariantResults]
    measure: str = "score"


class Figure(NamedTuple):
    name: str  # of its files
    caption: str
    panels: Sequence[Panel]

    def draw(self, folder: Path) -> None:
        columns = 2 if len(self.panels) > 3 else len(self.panels)
        with figure(folder / self.name, math.ceil(len(self.panels) / columns), columns) as all_axes:
            for axes, (title, variants, measure) in zip(all_axes, self.panels, strict=True):
                draw_curves(axes, variants, measure, title)


class Exhibit(NamedTuple):
    content: Figure | Table
    configs: Sequence[str]
