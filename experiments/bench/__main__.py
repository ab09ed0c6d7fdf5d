"""Prints the benchmarks as a Markdown table: `python -m experiments.bench [NAME]...`."""

import platform

import click

from experiments.bench.measuring import isolated, measure
from experiments.hardware import describe_hardware

USUAL = ("queries", "tg", "drift", "pddl", "bongard", "runs", "adapters", "start")
NAMES = (*USUAL, "scaling", "lengths", "commands")


@click.command()
@click.argument("names", nargs=-1, type=click.Choice(NAMES))
def main(names: tuple[str, ...]) -> None:
    """Runs the named benchmarks, or else those with a peer or a goal."""
    click.echo(f"{describe_hardware()}; Python {platform.python_version()}; CPU time\n")
    click.echo("| Work | rrl | Peer | Ratio | Checks |\n|---|---|---|---|---|")
    for name in names or USUAL:
        for row in isolated(measure, name, OPENBLAS_NUM_THREADS="1"):
            ratio = "" if row.ratio is None else f"{row.ratio:.1f}×"
            click.echo(f"| {row.work} | {row.ours} | {row.peer} | {ratio} | {row.note} |")


if __name__ == "__main__":
    main()
