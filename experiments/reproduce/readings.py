"""Which reading of RIB gives the sizes and the ratios of times that the TRENDI paper prints?

    python -m experiments.reproduce.readings

It looks at no score, and uses seeds that the report does not.
"""

import math
from pathlib import Path
from statistics import fmean
from typing import Any

import click
import yaml

import rrl
from experiments.reproduce import published
from experiments.reproduce.running import CONFIGS
from rrl.cli import options
from rrl.report.formats import Column, Table, render

FIRST_SEED = 100
_FEW = {"prediction": "discounted", "neighbours": 10}
READINGS = {
    "equation 1 as printed": {"prediction": "mean"},
    "discounted, all neighbours": {"prediction": "discounted"},
    "discounted, 30": _FEW | {"neighbours": 30},
    "discounted, 10": _FEW,
    "discounted, 3": _FEW | {"neighbours": 3},
    "discounted, 10, equal examples kept": _FEW | {"keep_equal": True},
    "discounted, 10, a split tried after each example": _FEW | {"retry_after": 0},
}
PAPERS = {
    "RIB's examples": published.STORED["RIB"],
    "TRENDI's examples": published.STORED["TRENDI"],
    "leaves": published.GRID_LEAVES[2, 100],
    "leaves at b = 0.95": published.LEAVES_AT_STRICT_IMPROVEMENT,
    "RIB's time over TRENDI's": published.SECONDS["RIB"] / published.SECONDS["TRENDI"],
    "time at M×4 over M×2": published.GRID_SECONDS[4, 100] / published.GRID_SECONDS[2, 100],
}


def measured(name: str, reading: dict[str, Any], **running: Any) -> list[float]:
    """In the order of `PAPERS`."""
    config = yaml.safe_load(CONFIGS["trendi-forms"].read_text("utf-8"))
    shared = {key: value for key, value in reading.items() if key != "retry_after"}
    trendi = {"type": "trendi", "min_samples": 100, "max_variance": 0.2} | reading
    regressors = {
        "RIB": {"type": "rib", "max_variance": 0.1} | shared,
        "TRENDI": trendi,
        "strict": trendi | {"improvement": 0.95},
        "wide": trendi | {"max_variance": 0.4},
    }
    config |= {"variants": {label: {"regressor": it} for label, it in regressors.items()}}
    config.pop("sweep", None)
    rib, usual, strict, wide = rrl.run(config, Path("results/readings", name), **running).variants
    sizes = [it.final("stored_examples").mean() for it in (rib, usual)]
    sizes += [it.final("leaves").mean() for it in (usual, strict)]
    return sizes + [it.cpu_seconds.mean() / usual.cpu_seconds.mean() for it in (rib, wide)]


@click.command(help=__doc__)
@click.option("--seeds", default=2, show_default=True)
@options.jobs
def main(seeds: int, jobs: int | None) -> None:
    rows: list[list[Any]] = [["the paper", *PAPERS.values(), 1.0]]
    for name, reading in READINGS.items():
        chosen = range(FIRST_SEED, FIRST_SEED + seeds)
        ours = measured(name, reading, seeds=chosen, jobs=jobs, quiet=True)
        gaps = (abs(math.log(a / b)) for a, b in zip(ours, PAPERS.values(), strict=True))
        rows.append([name, *ours, math.exp(fmean(gaps))])
        click.echo(rows[-1], err=True)
    columns = [Column("reading"), *(Column(name, ",.1f") for name in PAPERS)]
    table = Table("Readings of RIB", [*columns, Column("mean factor off", ".2f")], rows)
    click.echo(render([table], "markdown"))


if __name__ == "__main__":
    main()
