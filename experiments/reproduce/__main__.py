"""`python -m experiments.reproduce`, which `make reproduce-paper` calls."""

from pathlib import Path

import click

from experiments.reproduce.report import write_report
from experiments.reproduce.running import QUICK_DIVISOR, RunsFailed, run_all
from experiments.reproduce.studies import Studies
from rrl.cli import messages_for_errors, options


@click.command()
@click.option("--quick", is_flag=True, help="Fewer seeds and episodes, into results/quick.")
@click.option("-o", "--output", type=options.PATH, metavar="DIR", help="[default: results/paper]")
@options.jobs
@options.overwrite
def main(quick: bool, output: Path | None, jobs: int | None, overwrite: bool) -> None:
    """Run the papers' experiments into DIR/runs, and write DIR/REPORT.md."""
    folder = output or Path("results", "quick" if quick else "paper")
    with messages_for_errors():
        try:
            experiments = run_all(folder / "runs", quick, jobs, overwrite)
        except RunsFailed as error:
            raise click.ClickException(str(error)) from None
        report = write_report(Studies(experiments, QUICK_DIVISOR if quick else 1), folder)
    click.echo(f"The report is {report}")


if __name__ == "__main__":
    main()
