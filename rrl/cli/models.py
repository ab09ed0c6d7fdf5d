"""The commands that take a saved model: `show`, `evaluate` and `predict`."""

import json
from pathlib import Path
from typing import Any

import click

import rrl
from rrl.cli import options
from rrl.errors import InputError


@click.command()
@options.model
@click.option("--format", type=click.Choice(["text", "prolog", "svg"]), default="text")
def show(model: Path, format: Any) -> None:
    """Print what a model has learned, in the domain's vocabulary."""
    click.echo(rrl.load_model(model).show(format).rstrip("\n"))


@click.command()
@options.model
@options.changes
@click.option("--seed", type=int, help="Of the test.  [default: that of the model's run]")
@click.option("--trace", type=options.PATH, metavar="FILE", help="Write a JSON line per episode.")
@click.option("--trust-code", is_flag=True, help="Run the Python environment stored in the model.")
def evaluate(
    model: Path, changes: tuple[str, ...], seed: int | None, trace: Path | None, trust_code: bool
) -> None:
    """Test a saved model, on its own task or a changed one.

    \b
    For example:
      rrl evaluate MODEL --set evaluation.environment.blocks=50
    """
    if trace and (trace.is_dir() or not trace.parent.is_dir()):
        raise InputError(f"--trace needs a file in a folder that exists, not {trace}")
    if trace and trace.exists() and model.exists() and trace.samefile(model):
        raise InputError(f"--trace would overwrite the model {model}")
    measures, size, unit, traces = rrl.load_model(model, trust_code=trust_code).evaluate(
        changes, seed
    )
    if trace:
        if unit != "episodes":
            raise InputError("--trace writes episodes, and this model labels examples")
        with trace.open("w", encoding="utf-8") as file:
            file.writelines(f"{json.dumps(line)}\n" for line in traces)
    for name, value in measures.items():
        click.echo(f"{name}: {value:.4f}")
    click.echo(f"{unit}: {size}")


@click.command()
@options.model
@click.argument("examples", type=options.PATH)
def predict(model: Path, examples: Path) -> None:
    """Label the examples of an ACE .kb file, as CSV."""
    from rrl.report.formats import csv_text

    labelled = rrl.load_model(model).label_file(examples)
    click.echo(csv_text([("example", "prediction"), *labelled]), nl=False)
