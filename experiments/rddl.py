"""Measures the policy agent on RDDL domains of the 2011 and 2014 planning competitions.

    python -m experiments.rddl RETURNS

It trains with default settings and no guidance on instances 1 to 3, and tests on 4 to 10. RETURNS
is a CSV file of mean total rewards, with the columns domain, instance, noop, random and prost. On
each instance the score is 0 for the better of doing nothing and random play, 1 for the better of us
and PROST, and never below 0. Started again, it goes on where it stopped.
"""

import csv
import time
from functools import partial
from pathlib import Path
from statistics import fmean

import click

import rrl
from experiments import resuming
from experiments.hardware import describe_hardware
from rrl.report.formats import Column, Table, render

TRAINED_ON, TESTED_ON = [1, 2, 3], range(4, 11)
HORIZON = 40  # of all the instances


def test(model: Path, instance: int, episodes: int) -> list[float]:
    """The mean total reward, and the CPU milliseconds of a step, with reading and simulation."""
    tests = {"episodes": episodes, "environment": {"instances": [instance]}}
    loaded, started = rrl.load_model(model), time.process_time()
    score = loaded.evaluate({"evaluation": tests}).measures["score"]
    return [score, 1000 * (time.process_time() - started) / (episodes * HORIZON)]


def scores(ours: float, known: dict[str, str]) -> list[float]:
    """Ours and PROST's."""
    floor, prost = max(float(known["noop"]), float(known["random"])), float(known["prost"])
    span = max(ours, prost) - floor
    return [max(0, (each - floor) / span) if span > 0 else 0 for each in (ours, prost)]


@click.command(help=__doc__)
@click.argument("returns", type=click.File(encoding="utf-8-sig"))
@click.option("--domain", "domains", multiple=True, help="[default: all those in the file]")
@click.option("--episodes", default=2000, show_default=True, help="Of training.")
@click.option("--tests", default=20, show_default=True, help="Episodes on each instance.")
@resuming.seeds_option
@resuming.first_seed_option
@resuming.output_option
def main(
    returns: click.File,
    domains: list[str],
    episodes: int,
    tests: int,
    seeds: int,
    first_seed: int,
    output: Path | None,
) -> None:
    output = output or Path("results/rddl")
    known = {(row["domain"], int(row["instance"])): row for row in csv.DictReader(returns)}
    journal, rows = resuming.Journal(output / "tests.jsonl"), []
    for domain in domains or dict.fromkeys(domain for domain, _ in known):
        task, measured = {"type": "rddl", "domain": domain, "instances": TRAINED_ON}, []
        for seed in range(first_seed, first_seed + seeds):
            run = resuming.train({"episodes": episodes, "environment": task}, output / domain, seed)
            for instance in TESTED_ON:
                key = f"{run.digest} {instance} {tests}"
                total, step = journal.measured(key, partial(test, run.model, instance, tests))
                measured.append([*scores(total, known[domain, instance]), run.cpu_seconds, step])
        rows.append([domain, *map(fmean, zip(*measured, strict=True))])
        click.echo(rows[-1], err=True)
    rows.append(["mean", *map(fmean, list(zip(*rows, strict=True))[1:])])
    columns = [Column("domain"), Column("policy agent", ".2f"), Column("PROST", ".2f")]
    columns += [Column("training, CPU s", ".0f"), Column("ms a step", ".2f")]
    click.echo(
        render([Table(f"Seeds: {seeds}, on {describe_hardware()}", columns, rows)], "markdown")
    )


if __name__ == "__main__":
    main()
