"""The commands that take a saved model: `show`, `play`, `evaluate` and `predict`."""

import json
from pathlib import Path
from typing import Any

import click

import rrl
from rrl.cli import options
from rrl.errors import InputError

_seed = click.option("--seed", type=int, help="Of the test.  [default: that of the model's run]")


@click.command()
@options.model
@click.option("--format", type=click.Choice(["text", "prolog", "svg"]), default="text")
@options.trust_code
def show(model: Path, format: Any, trust_code: bool) -> None:
    """Print what a model has learned, in the domain's vocabulary."""
    click.echo(rrl.load_model(model, trust_code=trust_code).show(format).rstrip("\n"))


@click.command()
@options.model
@options.changes
@_seed
@click.option("--picture", type=options.PATH, metavar="FILE", help="Write an animated GIF.")
@options.trust_code
def play(
    model: Path, changes: tuple[str, ...], seed: int | None, picture: Path | None, trust_code: bool
) -> None:
    """Play one episode, and say why each action was taken and what it changed."""
    from rrl.running.playing import narrate

    for line in narrate(rrl.load_model(model, trust_code=trust_code), changes, seed, picture):
        click.echo(line)


@click.command()
@options.model
@options.changes
@_seed
@click.option("--trace", type=options.PATH, metavar="FILE", help="Write a JSON line per episode.")
@options.trust_code
@click.option(
    "--over", metavar="KEY=V1,V2", help="Test every model of an experiment at each value."
)
@options.variants
@click.option("--measure", default="score", show_default=True, help="What --over reports.")
@options.table_format
@options.look
def evaluate(
    model: Path,
    changes: tuple[str, ...],
    seed: int | None,
    trace: Path | None,
    trust_code: bool,
    over: str | None,
    variants: tuple[str, ...],
    measure: str,
    format: str,
    **look: Any,
) -> None:
    """Test a saved model, on its own task or a changed one.

    With --over, MODEL is a result folder, and a table and a figure go into its `plots`.

    \b
    For example:
      rrl evaluate MODEL --set evaluation.environment.blocks=50
      rrl evaluate results/blocks --over environment.blocks=5,10,20
    """
    from rrl.storage.layout import MANIFEST

    is_experiment = (model / MANIFEST).is_file()
    if (over is not None) != is_experiment:
        raise InputError("--over goes with an experiment's folder, and a single model goes without")
    if over is None:
        if variants or (measure, format) != ("score", "text") or set(look.values()) != {None}:
            raise InputError("the options of a table or a figure go with --over")
        return _evaluate_one(model, changes, seed, trace, trust_code)
    if trace:
        raise InputError("--trace is for a single model")
    from rrl.running.evaluating import evaluate_over

    across = evaluate_over(rrl.read_results(model).only(variants), over, changes, seed, trust_code)
    return _report_across(across, measure, format, look)


def _evaluate_one(
    model: Path, changes: tuple[str, ...], seed: int | None, trace: Path | None, trust_code: bool
) -> None:
    from rrl.storage.outputs import check_destination, is_our_trace

    if trace:
        check_destination(trace, is_our_trace)
    loaded = rrl.load_model(model, trust_code=trust_code)
    measures, size, unit, traces = loaded.evaluate(changes, seed)
    if trace:
        if unit != "episodes":
            raise InputError("--trace writes episodes, and this model labels examples")
        with trace.open("w", encoding="utf-8") as file:
            file.writelines(f"{json.dumps(line)}\n" for line in traces)
    for name, value in measures.items():
        click.echo(f"{name}: {value:.4f}")
    click.echo(f"{unit}: {size}")


def _report_across(across: Any, measure: str, format: str, look: dict[str, Any]) -> None:
    from rrl.report.formats import render
    from rrl.report.plots import Look, plot_across
    from rrl.report.tables import across_table
    from rrl.storage.layout import PLOTS, file_name, write_atomically
    from rrl.storage.outputs import OVER, is_our_table, refuse_to_overwrite

    table = across_table(across, measure)
    click.echo(render([table], format), nl=False)
    name = across.key.split(".")[-1] + f"-{measure}" * (measure != "score")
    path = across.folder / PLOTS / f"{OVER}{file_name(name)}"
    refuse_to_overwrite(Path(f"{path}.csv"), is_our_table)
    plot_across(across, path, measure, Look(**look))
    write_atomically(Path(f"{path}.csv"), render([table], "csv"))
    click.echo(f"Wrote {path}.png, .pdf and .csv", err=True)


@click.command()
@options.model
@click.argument("examples", type=options.PATH)
@options.trust_code
def predict(model: Path, examples: Path, trust_code: bool) -> None:
    """Label the examples of an ACE .kb file, as CSV."""
    from rrl.report.formats import csv_text

    labelled = rrl.load_model(model, trust_code=trust_code).label_file(examples)
    click.echo(csv_text([("example", "prediction"), *labelled]), nl=False)
