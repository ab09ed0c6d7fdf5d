"""The command `plan`."""

import math
import time
from functools import partial
from pathlib import Path

import click

import rrl
from rrl.cli import options


@click.command()
@options.model
@click.argument("problem", type=options.PATH)
@click.option("--no-search", is_flag=True, help="Give up where the policy fails.")
@click.option(
    "--time-limit",
    type=click.FloatRange(min=0, min_open=True),
    metavar="SECONDS",
    help="[default: none for the policy, and 60 for the search]",
)
@click.option("--max-steps", type=click.IntRange(min=1), help="[default: grows with the problem]")
@options.trust_code
def plan(
    model: Path,
    problem: Path,
    no_search: bool,
    time_limit: float | None,
    max_steps: int | None,
    trust_code: bool,
) -> None:
    """Print a plan for a PDDL problem.

    It follows the model's policy, searches where that fails, and drops needless steps. Standard
    error says which it took. The exit status is 1 if there is no plan.
    """
    deadline = time.monotonic() + (time_limit or math.inf)
    found = rrl.load_model(model, trust_code=trust_code).plan(
        problem,
        max_steps,
        search=not no_search,
        time_limit=deadline - time.monotonic(),
        report=partial(click.echo, err=True),
    )
    if found is None:
        raise click.ClickException(f"no plan for {problem}")
    click.echo(found.rstrip("\n"))
