"""The commands that read result folders: `plot` and `table`."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING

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


def _experiments(folder: Path, align: int | None) -> list["Results"]:
    from rrl.storage.results import find_results

    return [found.last_stages(align) if align else found for found in find_results(folder)]


@click.command()
@_folder
@click.option(
    "--measure", "measures", multiple=True, help="A column of curves.csv. May be repeated."
)
@_align
def plot(folder: Path, measures: tuple[str, ...], align: int | None) -> None:
    """Draw learning curves and model sizes, as PNG and PDF.

    Each experiment at or below DIR gets its figures in its own folder `plots`.
    """
    from rrl.report.plots import plot_results

    experiments = _experiments(folder, align)
    problems, cautions = [], set()
    for results in experiments:
        try:
            with warnings.catch_warnings(record=True) as caught:  # of glyphs that the font lacks
                paths = plot_results(results, measures)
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
@click.option("--format", type=click.Choice(["text", "markdown", "csv", "latex"]), default="text")
@click.option("--measure", default="score", show_default=True, help="A column of curves.csv.")
@click.option("--reach", default=0.9, show_default=True, help="Count the steps to this level.")
@click.option("--baseline", metavar="LABEL", help="Test each variant against this one only.")
@_align
def table(
    folder: Path, format: str, measure: str, reach: float, baseline: str | None, align: int | None
) -> None:
    """Print scores, run times, sizes and significance tests.

    Covers each experiment at or below DIR. A sweep over two keys also shows as a grid.
    """
    from rrl.report.formats import render
    from rrl.report.tables import comparison_table, grid_tables, score_table

    tables = []
    for results in _experiments(folder, align):
        tables += [score_table(results, reach, measure), *grid_tables(results, measure)]
        tables.append(comparison_table(results, baseline, measure))
    click.echo(render([each for each in tables if each.rows], format), nl=False)
