"""Counts the public files that run and those that are refused, and times our layer on RDDL.

    python -m experiments.coverage pddl FOLDER ...
    python -m experiments.coverage rddl
    python -m experiments.coverage overhead DOMAIN ...

To run is to be read, and to be played at random for some steps.
"""

import re
import time
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

import click

from rrl.environments.pddl import Pddl
from rrl.environments.rddl import Rddl, repository
from rrl.environments.rddl.facts import NOOP
from rrl.environments.rddl.instance import Instance, RddlPlay
from rrl.errors import InputError
from rrl.logic.terms import Term

STEPS = 20


def tally(tasks: dict[str, Callable[[], Any]]) -> None:
    outcomes = defaultdict(list)
    for name, build in tasks.items():
        try:
            rng = Random(0)
            play = build().begin(rng)
            while not play.over and len(play.episode.steps) < STEPS:
                play.take(rng.randrange(len(play.actions)), rng)
            outcomes["runs" if play.episode.steps else "has no legal action"].append(name)
        except InputError as error:
            outcomes[re.sub(r"^\S+(, line \d+)?: | \(\S+\)$", "", str(error))].append(name)
    for outcome, names in outcomes.items():
        click.echo(f"{len(names)} {outcome}: {' '.join(names)}\n")


def smallest_problems(root: Path) -> Iterator[tuple[Path, Path]]:
    """One for each folder, with its domain by the usual ways of naming it."""
    for folder in sorted({path.parent for path in root.rglob("*.pddl")}):
        files = sorted(folder.glob("*.pddl"), key=lambda path: (path.stat().st_size, path))
        for problem in [file for file in files if "dom" not in file.name][:1]:
            stem = problem.stem
            names = ["domain", f"{stem}-domain", f"{stem[:3]}-domain", f"domain_{stem}"]
            names += [f"domain-{stem}", f"../{folder.name}", stem]
            domains = [folder / f"{name}.pddl" for name in names]
            yield next(filter(Path.exists, domains)), problem


def pddl_task(domain: Path, problem: Path) -> Pddl:
    return Pddl(Pddl.Settings(type="pddl", domain=domain, problems=problem))


def rddl_task(domain: str, instance: int | None = None) -> Rddl:
    number = repository.instance_numbers(domain)[0] if instance is None else instance
    return Rddl(Rddl.Settings(type="rddl", domain=domain, instances=number))


@click.group(help=__doc__)
def main() -> None:
    pass


@main.command()
@click.argument("folders", nargs=-1, type=click.Path(exists=True, path_type=Path))
def pddl(folders: list[Path]) -> None:
    pairs = [pair for folder in folders for pair in smallest_problems(folder)]
    tally({str(problem.parent): partial(pddl_task, domain, problem) for domain, problem in pairs})


@main.command()
def rddl() -> None:
    tally({domain: partial(rddl_task, domain) for domain in repository.folders()})


@main.command()
@click.argument("domains", nargs=-1)
@click.option("--instance", default=5, show_default=True)
@click.option("--episodes", default=20, show_default=True)
def overhead(domains: list[str], instance: int, episodes: int) -> None:
    """Microseconds for a step of the world, under the same random actions and the same seeds."""
    from pyRDDLGym import RDDLEnv

    for domain in domains:
        (ours,) = rddl_task(domain, instance).instances
        with warnings.catch_warnings(action="ignore"):
            gym = RDDLEnv(ours.model, None)
        rng, own, theirs, steps = Random(0), 0.0, 0.0, 0
        for seed in range(episodes):
            play, chosen = RddlPlay(ours, seed), []
            gym.reset(seed=seed)
            while not play.over:
                choice = rng.randrange(len(play.actions))
                chosen.append(play.actions[choice])
                own += seconds(partial(play.take, choice, rng))
                if play.time > gym.timestep:
                    theirs += seconds(partial(gym.step, joint_action(ours, chosen)))
                    chosen, steps = [], steps + 1
        times = f"{own / steps * 1e6:.0f} against {theirs / steps * 1e6:.0f}"
        click.echo(f"{domain}: {times}, or {own / theirs:.2f} times")


def seconds(work: Callable[[], Any]) -> float:
    started = time.process_time()
    work()
    return time.process_time() - started


def joint_action(instance: Instance, actions: list[Term]) -> dict[str, Any]:
    """In pyRDDLGym's words."""
    joint = {}
    for name, args in filter(NOOP.__ne__, actions):
        (fluent,) = (each for each in instance.model.action_fluents if each.lower() == name)
        arity = len(instance.model.variable_params[fluent])
        joint[instance.model.ground_var(fluent, args[:arity])] = (*args, True)[arity]
    return joint


if __name__ == "__main__":
    main()
