"""Arguments and options that several commands share."""

import re
from pathlib import Path
from typing import Any

import click

PATH = click.Path(path_type=Path, readable=False)

model = click.argument("model", type=PATH)

changes = click.option(
    "--set",
    "changes",
    multiple=True,
    metavar="KEY=VALUE",
    help="Change one setting, by its dotted key. May be repeated.",
)

jobs = click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Processes.  [default: one a core]",
)

overwrite = click.option(
    "--overwrite", is_flag=True, help="Replace the runs of another config or other code."
)

trust_code = click.option(
    "--trust-code", is_flag=True, help="Run the Python code that is stored in a model."
)

variants = click.option(
    "--variant",
    "variants",
    multiple=True,
    metavar="LABEL",
    help="Only this variant. May be repeated, and gives their order.",
)

table_format = click.option(
    "--format", type=click.Choice(["text", "markdown", "csv", "latex"]), default="text"
)


def _inches(_: click.Context, __: click.Parameter, text: str | None) -> tuple[float, float] | None:
    if text is None:
        return None
    sides = re.fullmatch(r"(\d+(?:\.\d+)?)\s*[x×,]\s*(\d+(?:\.\d+)?)", text.strip().lower())
    if not (sides and all(1 <= float(side) <= 40 for side in sides.groups())):
        raise click.BadParameter("write WIDTHxHEIGHT in inches from 1 to 40, such as 3.3x2.5")
    return float(sides[1]), float(sides[2])


def look(command: Any) -> Any:
    """The options of a figure, which are the fields of `Look`."""
    for option in (
        click.option("--size", callback=_inches, metavar="WxH", help="Of a figure, in inches."),
        click.option("--ylabel", metavar="TEXT", help="In place of the measure's name."),
        click.option("--xlabel", metavar="TEXT", help="In place of the usual one."),
        click.option("--title", metavar="TEXT", help="In place of the experiment's name."),
    ):
        command = option(command)
    return command
