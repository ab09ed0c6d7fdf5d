"""Measures the policy agent on the learning track of the 2023 planning competition.

    python -m experiments.competition COPY

COPY is a clone of github.com/ipc2023-learning/benchmarks. For each domain it trains with default
settings, runs `rrl plan` on the test problems, and has Mimir check each plan. A problem's quality
is the best known cost over ours, and at most 1. Started again, it goes on where it stopped.
"""

import json
import math
import re
from functools import partial
from pathlib import Path
from typing import Any

import click
from matplotlib.figure import Figure

from experiments import attempts, resuming
from experiments.attempts import Attempt
from experiments.hardware import describe_hardware
from rrl.report.formats import Column, Table, render

DOMAINS = (
    *("blocksworld", "childsnack", "ferry", "floortile", "miconic"),
    *("rovers", "satellite", "sokoban", "spanner", "transport"),
)
LEVELS, PROBLEMS_PER_LEVEL = ("easy", "medium", "hard"), 30
EPISODES = 400
GIVE_UP = 4  # failures in a row, after which a domain's larger problems count as unsolved
MISSING = Attempt(None, False, 0, 0)


def config(data: Path, domain: str, with_plans: bool) -> dict[str, Any]:
    files = {"domain": data / domain / "domain.pddl", "problems": data / domain / "training/easy"}
    plans = {"plans": str(data / "solutions" / domain / "training/easy")}
    return {
        "episodes": EPISODES,
        "environment": {"type": "pddl"} | {key: str(path) for key, path in files.items()},
        "guidance": plans if with_plans else {},
    }


def test_problems(domain: str, every: int) -> list[str]:
    numbers = range((every + 1) // 2, PROBLEMS_PER_LEVEL + 1, every)
    return [f"{domain}/testing/{level}/p{n:02}.pddl" for level in LEVELS for n in numbers]


def tried(
    journal: resuming.Journal,
    key: str,
    planner: Any,
    data: Path,
    names: list[str],
    give_up: float = GIVE_UP,
) -> dict[str, Attempt]:
    """A problem that the copy lacks counts as unsolved."""
    domain, results, failures = data / Path(names[0]).parts[0] / "domain.pddl", {}, 0
    for name in names:
        results[name] = MISSING
        if (data / name).exists() and failures < give_up:
            measure = partial(planner, domain, data / name)
            results[name] = Attempt(*journal.measured(f"{key} {name}", measure))
            failures = 0 if results[name].cost is not None else failures + 1
    return results


def totals(results: dict[str, Attempt], best_known: dict[str, float]) -> list[float]:
    costs = {name: each.cost for name, each in results.items() if each.cost is not None}
    quality = sum(min(1, best_known[name] / cost) for name, cost in costs.items())
    return [len(costs), sum(each.by_policy for each in results.values()), quality]


def object_count(problem: Path) -> int:
    declared = re.search(r"\(:objects([^)]*)\)", re.sub(r";.*", "", problem.read_text()))[1]
    return len(re.sub(r"\s-\s+\S+", "", declared).split())


def draw(results: dict[str, dict[str, Attempt]], data: Path, path: Path) -> None:
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    panels = figure.subplots(2, 5, sharex=True, sharey=True).ravel()
    kinds = {
        "the policy": ("o", "#0072b2", lambda each: each.by_policy),
        "a search": ("s", "#009e73", lambda each: each.cost is not None and not each.by_policy),
        "unsolved": ("x", "#d55e00", lambda each: each.cost is None and each != MISSING),
    }
    for panel, (domain, attempted) in zip(panels, results.items(), strict=False):
        for label, (marker, colour, fits) in kinds.items():
            names = [name for name, each in attempted.items() if fits(each)]
            sizes = [object_count(data / name) for name in names]
            seconds = [attempted[name].seconds for name in names]
            panel.scatter(sizes, seconds, 18, colour, marker=marker, label=label)
        panel.set(title=domain, xscale="log", yscale="log", ylim=(0.5, 100))
        panel.tick_params(labelbottom=True)
    for panel in panels[len(results) :]:
        panel.remove()
    figure.supxlabel("Objects in the problem")
    figure.supylabel("CPU seconds of rrl plan")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    figure.savefig(path, dpi=100)


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--domain", "domains", multiple=True, type=click.Choice(DOMAINS), default=DOMAINS)
@click.option("--plans/--no-plans", default=True, help="Whether to learn from the given plans.")
@click.option("--search/--no-search", default=True, help="Where the policy fails.")
@resuming.every_option
@click.option("--seconds", default=60.0, show_default=True, help="For each problem.")
@click.option("--lama", type=click.Path(exists=True, path_type=Path), help="fast-downward.py")
@resuming.seeds_option
@resuming.first_seed_option
@resuming.output_option
def main(
    data: Path,
    domains: list[str],
    plans: bool,
    search: bool,
    every: int,
    seconds: float,
    lama: Path | None,
    seeds: int,
    first_seed: int,
    output: Path | None,
) -> None:
    output = output or Path("results/competition")
    journal = resuming.Journal(output / "attempts.jsonl")
    best_known = json.loads((data / "solutions/upper_bounds.json").read_text())
    mode, rows, drawn = "plans" if plans else "no-plans", [], {}
    for domain in domains:
        names, by_seed = test_problems(domain, every), []
        for seed in range(first_seed, first_seed + seeds):
            run = resuming.train(config(data, domain, plans), output / mode / domain, seed)
            planner = partial(attempts.by_model, run.model, seconds=seconds, search=search)
            results = tried(journal, f"{run.digest} {seconds} {search}", planner, data, names)
            drawn.setdefault(domain, results)
            by_seed.append([*totals(results, best_known), run.cpu_seconds])
        rows.append([domain, len(names), *min(by_seed)])
        if lama:
            planner = partial(attempts.by_lama, lama, seconds=seconds)
            results = tried(journal, f"lama {seconds}", planner, data, names, math.inf)
            rows[-1] += totals(results, best_known)[::2]
        click.echo(rows[-1], err=True)
    rows.append(["all", *map(sum, list(zip(*rows, strict=True))[1:])])
    columns = [Column(name) for name in ("domain", "problems", "solved", "by the policy")]
    columns += [Column("quality", ".1f"), Column("training, CPU s", ".0f")]
    columns += [Column("LAMA solves"), Column("LAMA's quality", ".1f")] if lama else []
    title = f"Each domain's worst seed of {seeds}, on {describe_hardware()}"
    click.echo(render([Table(title, columns, rows)], "markdown"))
    draw(drawn, data, output / f"{mode}.png")


if __name__ == "__main__":
    main()
