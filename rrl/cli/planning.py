"""The command `plan`."""

from pathlib import Path

import click

import rrl
from rrl.cli import options


@click.command()
@options.model
@click.argument("problem", type=options.PATH)
@click.option("--max-steps", type=click.IntRange(min=1), help="[default: grows with the problem]")
def plan(model: Path, problem: Path, max_steps: int | None) -> None:
    """Print a policy's plan for a PDDL problem.

    The exit status is 1 if the policy finds none.
    """
    found = rrl.load_model(model).plan(problem, max_steps)
    if found is None:
        raise click.ClickException(
            f"no plan for {problem}: the policy met a dead end or the step limit"
        )
    click.echo(found.rstrip("\n"))
