"""Arguments and options that several commands share."""

from pathlib import Path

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
    "--overwrite", is_flag=True, help="Delete runs of another config or other code."
)
