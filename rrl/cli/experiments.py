"""The commands that take a config: `init`, `check` and `run`."""

import re
import shlex
import shutil
import sys
import time
from contextlib import redirect_stdout
from pathlib import Path

import click

from rrl.cli import options
from rrl.errors import InputError

_STARTERS = Path(__file__).parent.parent / "starters"


@click.command()
@click.argument(
    "example",
    default="blocks",
    type=click.Choice(sorted(path.stem for path in _STARTERS.glob("*.yaml")), case_sensitive=False),
)
def init(example: str) -> None:
    """Write a commented starter config into the current folder."""
    path, folder = Path(f"{example}.yaml"), Path(example)
    has_files = (_STARTERS / folder).is_dir()
    for each in [path, *[folder] * has_files]:
        if each.exists() or each.is_symlink():
            raise InputError(f"{each} is already there; move it away first")
    if has_files:
        folder.mkdir()
    for source in [_STARTERS / path, *(_STARTERS / folder).glob("*.*")]:
        shutil.copyfile(source, source.relative_to(_STARTERS))
    click.echo(f"Wrote {path}{f' and {folder}/' * has_files}. Next: rrl run {path}")


@click.command()
@click.argument("config", type=options.PATH)
@options.changes
@click.option("--resolved", is_flag=True, help="Print every setting, and where it came from.")
@click.option("--bias", is_flag=True, help="Print the bias in force, as a file to edit and name.")
@options.variants
@options.trust_code
def check(
    config: Path,
    changes: tuple[str, ...],
    resolved: bool,
    bias: bool,
    variants: tuple[str, ...],
    trust_code: bool,
) -> None:
    """Validate a config, and try out its task and any Python of yours."""
    from rrl.config.design import load_design
    from rrl.config.origins import annotated_yaml
    from rrl.running.checking import bias_in_force, exercise

    with redirect_stdout(sys.stderr):  # what a user's code prints is no part of the answer
        design = load_design(config, changes, trust_code=trust_code).only(variants)
        exercise(design)
        printed = [bias_in_force(design)] if bias else []
    for note in design.notes:
        click.echo(f"Note: {note}", err=True)
    printed += [annotated_yaml(design)] if resolved else []
    counts = f"Variants: {len(design.variants)}, seeds: {len(design.seeds)}."
    click.echo("\n".join(printed).rstrip("\n") or f"{config} is valid. {counts}")


def _shard(_: click.Context, __: click.Parameter, text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (parts := re.fullmatch(r"([0-9]{1,9})/([0-9]{1,9})", text)):
        raise click.BadParameter("write I/N, such as 2/8 for the second of eight parts")
    return int(parts[1]), int(parts[2])


@click.command()
@click.argument("config", type=options.PATH)
@click.option("-o", "--output", type=options.PATH, metavar="DIR", help="[default: results/<name>]")
@options.changes
@click.option("--seeds", type=int, metavar="N", help="Run the seeds 0 to N-1.")
@options.jobs
@click.option("--shard", callback=_shard, metavar="I/N", help="Do only part I of N, from 1 to N.")
@click.option("--cluster", metavar="ADDRESS", help="Run on the Dask scheduler at this address.")
@options.overwrite
@click.option("-q", "--quiet", is_flag=True, help="Show no progress.")
@options.trust_code
def run(
    config: Path,
    output: Path | None,
    changes: tuple[str, ...],
    seeds: int | None,
    jobs: int | None,
    shard: tuple[int, int] | None,
    cluster: str | None,
    overwrite: bool,
    quiet: bool,
    trust_code: bool,
) -> None:
    """Run an experiment, or what is left of it.

    Finished runs are kept, so the same command goes on after an interruption.
    """
    from rrl.report.formats import render
    from rrl.report.remarks import remarks
    from rrl.report.tables import score_table
    from rrl.running import runner

    started = time.monotonic()
    results = runner.run(
        config,
        output,
        changes=changes,
        seeds=seeds,
        jobs=jobs,
        shard=shard,
        cluster=cluster,
        overwrite=overwrite,
        quiet=quiet,
        trust_code=trust_code,
    )
    click.echo(render([score_table(results)]))
    if said := remarks(results):
        click.echo("\n".join([*said, ""]))
    click.echo(
        f"Took {time.monotonic() - started:.0f} s. "
        f"Results are in {results.folder}. Next: rrl plot {shlex.quote(str(results.folder))}"
    )
    if results.just_failed:
        raise click.ClickException(
            f"failed runs: {results.just_failed}; the same command tries them again"
        )
