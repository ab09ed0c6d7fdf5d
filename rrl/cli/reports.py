"""The commands that read result folders: `plot` and `table`."""

import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rrl.cli import options
from rrl.errors import InputError

if TYPE_CHECKING:
    from rrl.storage.results import Results

_folder = click.argument("folder", metavar="DIR", type=options.PATH)
_align = click.option(
    "--align",
    type=click.IntRange(min=1),
    is_flag=False,
    flag_value=1,
    metavar="[STAGES]",
    help="Keep only the last stage (or STAGES), so that transfer starts where from-scratch does.",
)


def _experiments(folder: Path, align: int | None, labels: Sequence[str]) -> list[Results]:
    from rrl.storage.results import find_results

    found = [results.only(labels) for results in find_results(folder)]
    return [results.last_stages(align) if align else results for results in found]


@click.command()
@_folder
@click.option(
    "--measure", "measures", multiple=True, help="A column of curves.csv. May be repeated."
)
@_align
@options.variants
@options.look
def plot(
    folder: Path,
    measures: tuple[str, ...],
    align: int | None,
    variants: tuple[str, ...],
    **look: Any,
) -> None:
    """Draw learning curves and model sizes, as PNG and PDF.

    Each experiment at or below DIR gets its figures in its own folder `plots`.
    """
    from rrl.report.plots import Look, plot_results

    experiments = _experiments(folder, align, variants)
    problems, cautions = [], set()
    for results in experiments:
        try:
            with warnings.catch_warnings(record=True) as caught:  # of glyphs that the font lacks
                paths = plot_results(results, measures, Look(**look))
            cautions |= {f"Warning: {each.message}" for each in caught}
        except InputError as error:
            problems.append(str(error))
        else:
            click.echo("\n".join(map(str, paths)))
    if len(problems) == len(experiments):
        raise InputError("\n".join(problems))
    for line in [*sorted(cautions), *(f"Skipped: {problem}" for problem in problems)]:
        click.echo(line, err=True)


@click.command()
@_folder
@options.table_format
@click.option("--measure", default="score", show_default=True, help="A column of curves.csv.")
@click.option(
    "--reach", type=float, help="Count the steps to this level.  [default: 0.9 of a share]"
)
@click.option("--baseline", metavar="LABEL", help="Test each variant against this one only.")
@_align
@options.variants
@click.option("--title", metavar="TEXT", help="In place of the experiment's name.")
def table(
    folder: Path,
    format: str,
    measure: str,
    reach: float | None,
    baseline: str | None,
    align: int | None,
    variants: tuple[str, ...],
    title: str | None,
) -> None:
    """Print scores, run times, sizes and significance tests.

    Covers each experiment at or below DIR. A sweep over two keys also shows as a grid.
    """
    from rrl.report.formats import render
    from rrl.report.tables import comparison_table, grid_tables, score_table

    tables = []
    for found in _experiments(folder, align, variants):
        results = replace(found, name=title or found.name)
        tables += [score_table(results, reach, measure), *grid_tables(results, measure)]
        tables.append(comparison_table(results, baseline, measure))
    click.echo(render([each for each in tables if each.rows], format), nl=False)
