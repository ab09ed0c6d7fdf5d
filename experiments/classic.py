"""Measures the policy agent on classic planning domains, with no plans to learn from.

    python -m experiments.classic COPY

COPY is a clone of github.com/aibasel/downward-benchmarks. It trains on the smallest third of a
domain's problems, and runs `rrl plan` on the others. Mimir checks each plan.
"""

import math
from functools import partial
from pathlib import Path

import click

from experiments import attempts, resuming
from experiments.competition import EPISODES, object_count, tried
from experiments.hardware import describe_hardware
from rrl.report.formats import Column, Table, render

DOMAINS = ("gripper", "logistics00", "visitall-opt11-strips", "zenotravel", "driverlog", "depot")


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--domain", "domains", multiple=True, default=DOMAINS, help="A folder of the copy.")
@click.option("--search/--no-search", default=False, help="Where the policy fails.")
@resuming.every_option
@resuming.seeds_option
@resuming.first_seed_option
@resuming.output_option
def main(
    data: Path,
    domains: list[str],
    search: bool,
    every: int,
    seeds: int,
    first_seed: int,
    output: Path | None,
) -> None:
    output = output or Path("results/classic")
    journal, rows = resuming.Journal(output / "attempts.jsonl"), []
    for domain in domains:
        file = data / domain / "domain.pddl"
        problems = sorted(sorted(set(file.parent.glob("*.pddl")) - {file}), key=object_count)
        small, large = problems[: len(problems) // 3], problems[len(problems) // 3 :]
        names = [f"{domain}/{problem.name}" for problem in large[::-every]]
        task = {"type": "pddl", "domain": str(file), "problems": list(map(str, small))}
        by_seed = []
        for seed in range(first_seed, first_seed + seeds):
            config = {"episodes": EPISODES, "environment": task, "guidance": {}}
            run = resuming.train(config, output / domain, seed)
            planner = partial(attempts.by_model, run.model, seconds=60, search=search)
            results = tried(
                journal, f"{run.digest} {search}", planner, data, names, math.inf
            ).values()
            solved = sum(each.cost is not None for each in results)
            by_seed.append([sum(each.by_policy for each in results), solved, run.cpu_seconds])
        rows.append([domain, len(names), *min(by_seed)])
        click.echo(rows[-1], err=True)
    columns = [Column(name) for name in ("domain", "problems", "by the policy", "solved")]
    title = f"Each domain's worst seed of {seeds}, on {describe_hardware()}"
    click.echo(
        render([Table(title, [*columns, Column("training, CPU s", ".0f")], rows)], "markdown")
    )


if __name__ == "__main__":
    main()
