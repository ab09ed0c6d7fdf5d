"""Measures the policy agent on the probabilistic domains of ASNets (Toyer and others, AAAI 2018).

    python -m experiments.ppddl COPY

COPY is a clone of github.com/qxcv/asnets. It trains with default settings on that paper's small
problems, and plays 30 episodes of its largest. Started again, it goes on where it stopped.
"""

from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import click

import rrl
from experiments import resuming
from experiments.hardware import describe_hardware
from rrl.environments.pddl.syntax import definitions
from rrl.report.formats import Column, Table, render
from rrl.settings import SourceFile

EPISODES = 30


class Split(NamedTuple):
    folder: str
    domain: str
    training: str
    test: str
    published_steps: float
    first_problems: int | None = None  # of each training file


SPLITS = {
    "triangle-tire": Split(
        "little-thiebaux/interesting",
        "triangle-tire.pddl",
        "triangle-tire-small.pddl",
        "ttw-extra/triangle-tire-20.pddl",
        118.4,
        first_problems=3,
    ),
    "cosanostra": Split(
        "mine/cosanostra",
        "cosanostra.pddl",
        "problems/cosanostra-n[1-5].pddl",
        "problems/cosanostra-n20.pddl",
        64,
    ),
    "blocks": Split(
        "mine/prob-bw-redux",
        "prob-bw.pddl",
        "problems-aaai-orig/prob_bw_n[5-9]_s*.pddl",
        "problems-aaai-orig/prob_bw_n35_s*.pddl",
        138,
    ),
}


def config(folder: Path, split: Split) -> dict[str, Any]:
    problems = [
        {"name": problem.name, "text": str(problem.form)}
        for path in sorted(folder.glob(split.training))
        for problem in definitions(SourceFile.model_validate(path))[: split.first_problems]
    ]
    task = {"type": "pddl", "domain": str(folder / split.domain), "problems": problems}
    return {"episodes": 1000, "environment": task, "guidance": {}}


def test(model: Path, problems: Path) -> list[float]:
    """The episodes solved, and the mean steps of all."""
    tests = {"episodes": EPISODES, "environment": {"problems": str(problems)}}
    found = rrl.load_model(model).evaluate({"evaluation": tests})
    return [round(found.measures["score"] * found.size), found.measures["steps"]]


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--domain", "domains", multiple=True, type=click.Choice(SPLITS), default=list(SPLITS))
@resuming.seeds_option
@resuming.first_seed_option
@resuming.output_option
def main(data: Path, domains: list[str], seeds: int, first_seed: int, output: Path | None) -> None:
    output = output or Path("results/ppddl")
    journal, rows = resuming.Journal(output / "tests.jsonl"), []
    for domain in domains:
        split, by_seed = SPLITS[domain], []
        folder = data / "problems" / split.folder
        for seed in range(first_seed, first_seed + seeds):
            run = resuming.train(config(folder, split), output / domain, seed)
            tested = journal.measured(run.digest, partial(test, run.model, folder / split.test))
            by_seed.append([*tested, run.cpu_seconds])
        solved, steps, seconds = zip(*by_seed, strict=True)
        rows.append([domain, min(solved), fmean(steps), split.published_steps, fmean(seconds)])
        click.echo(rows[-1], err=True)
    columns = [
        Column("domain"),
        Column(f"solved of {EPISODES}, worst seed"),
        Column("steps", ".1f"),
    ]
    columns += [Column("ASNets' steps", ".1f"), Column("training, CPU s", ".0f")]
    click.echo(
        render([Table(f"Seeds: {seeds}, on {describe_hardware()}", columns, rows)], "markdown")
    )


if __name__ == "__main__":
    main()
