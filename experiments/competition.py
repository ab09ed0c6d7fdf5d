"""Measures the policy agent on the learning track of the 2023 planning competition.

    python -m experiments.competition path/to/ipc2023

For each domain it trains with default settings, plans for every test problem and for a generated
one of the hard size, and has Mimir check each plan.
"""

import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from typing import Any

import click
import pymimir

import rrl
from experiments.pddl_problems import HARD


def mimir_problem(domain: Path, problem: Path) -> Any:
    """Mimir refuses `- object` without :typing, and a predicate declared as `(in ?x ?x)`."""
    text = domain.read_text().replace("(:requirements", "(:requirements :typing", 1)
    text = re.sub(r"\((\w+) (\?\w+) \2\)\)", r"(\1 \2 ?other))", text, count=1)
    with tempfile.TemporaryDirectory() as folder:
        (mended := Path(folder, "domain.pddl")).write_text(text)
        return pymimir.Problem(pymimir.Domain(mended), problem)


def mimir_actions(state: Any) -> dict[tuple[str, ...], Any]:
    legal = state.generate_applicable_actions()
    return {tuple(str(action)[1:-1].split()): action for action in legal}


def validated_cost(domain: Path, problem: Path, plan: str) -> float | None:
    """A STRIPS plan's cost according to Mimir; None if a step is illegal or the goal is missed."""
    task = mimir_problem(domain, problem)
    schemas = {schema.get_name(): schema for schema in task.get_domain().get_actions()}
    objects = [*task.get_domain().get_constants(), *task.get_objects()]
    named = {each.get_name(): each for each in objects}
    state, total = task.get_initial_state(), 0.0
    for step in re.findall(r"^\((.*)\)", plan, re.MULTILINE):
        name, *arguments = step.split()
        action = task.new_ground_action(schemas[name], [named[each] for each in arguments])
        if not action.is_applicable(state):
            return None
        state, cost = action.apply(state, return_cost=True)
        total += cost
    return total if task.get_goal_condition().holds(state) else None


def train(folder: Path, seed: int, output: Path) -> tuple[Path, float]:
    """The model, and the CPU seconds that it took."""
    config = {
        "episodes": 1000,
        "agent": {"type": "policy"},
        "environment": {
            "type": "pddl",
            "domain": str(folder / "domain.pddl"),
            "problems": str(folder / "training/easy"),
        },
        "guidance": {"plans": str(folder / "training/plans")},
    }
    (variant,) = rrl.run(config, output, seeds=[seed], jobs=1, quiet=True).variants
    return Path(variant.models[0]), variant.cpu_seconds[0]


def checked_cost(folder: Path, problem: Path, plan: str) -> float:
    cost = validated_cost(folder / "domain.pddl", problem, plan)
    if cost is None:
        raise click.ClickException(f"Mimir rejects the plan for {problem}")
    return cost


def on_test_problems(folder: Path, model_file: Path) -> str:
    """A problem's quality is the best known cost over ours, and at most 1."""
    best_known = json.loads((folder.parent / "best_known_costs.json").read_text())
    model, problems = rrl.load_model(model_file), sorted(folder.glob("testing/*/*.pddl"))
    qualities = []
    for problem in problems:
        if (plan := model.plan(problem)) is not None:
            best = best_known[problem.relative_to(folder.parent).as_posix()]
            qualities.append(min(1, best / checked_cost(folder, problem, plan)))
    return f"solved {len(qualities)}/{len(problems)}, quality {sum(qualities):.1f}"


def on_a_hard_problem(folder: Path, model_file: Path, seed: int) -> str:
    """Times the whole command, from start-up to the printed plan."""
    problem = model_file.with_name("hard.pddl")
    problem.write_text(HARD[folder.name](Random(seed)))
    command = [sys.executable, "-m", "rrl", "plan", model_file, problem]
    started = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        plan = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    spent = f"in {time.perf_counter() - started:.1f} s and {usage.ru_maxrss >> 10} MB"
    outcome = "no plan" if status else f"{checked_cost(folder, problem, plan):.0f} steps"
    return f"hard size: {outcome} {spent}"


@click.command(help=__doc__)
@click.argument("data", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--domain", "domains", multiple=True, type=click.Choice(HARD), default=list(HARD))
@click.option("--seeds", default=1, show_default=True)
def main(data: Path, domains: list[str], seeds: int) -> None:
    for folder, seed in itertools.product([data / name for name in domains], range(seeds)):
        with tempfile.TemporaryDirectory() as output:
            model, seconds = train(folder, seed, Path(output))
            tested = on_test_problems(folder, model), on_a_hard_problem(folder, model, seed)
        click.echo(f"{folder.name}, seed {seed}: trained in {seconds:.0f} s; {'; '.join(tested)}")


if __name__ == "__main__":
    main()
