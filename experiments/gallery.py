"""Scores learners, with default settings, on the gallery's tasks or on others in the same form.

    python -m experiments.gallery [CONFIG ...]

A score of 1 is the total reward of the task's guide. 0 is that of the best play that ignores the
state: at random, or at random among the actions of one kind, such as waiting.
"""

import runpy
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean, median
from typing import Any, NamedTuple

import click
import yaml

import rrl
from experiments.hardware import describe_hardware
from rrl.report.formats import Column, Table, render

GALLERY = Path(__file__).parents[1] / "configs/gallery"
REFERENCE_EPISODES = 300
DISGUISED = f"{Path(__file__).parent / 'disguise.py'}:Disguised"
DISGUISES = {"larger": {"factor": 1000}, "smaller": {"factor": 0.001}, "renamed": {"rename": True}}


class References(NamedTuple):
    """Mean total rewards."""

    random: float
    blind: float
    guide: float

    def score(self, total_reward: float) -> float:
        return (total_reward - self.blind) / (self.guide - self.blind)


def mean_return(world: Any, choose: Callable[[Any, Random], Any]) -> float:
    total = 0.0
    for seed in range(REFERENCE_EPISODES):
        rng = Random(seed)
        state = world.reset(rng)
        for _ in range(getattr(world, "max_steps", 200)):
            if not world.actions(state):
                break
            state, reward, terminated, truncated = world.step(state, choose(state, rng), rng)
            total += reward
            if terminated or truncated:
                break
    return total / REFERENCE_EPISODES


def references(environment: dict[str, Any]) -> References:
    arguments = dict(environment)
    file, name = arguments.pop("type").rsplit(":", 1)
    world = runpy.run_path(file)[name](**arguments)

    def kind_of(action: Any) -> str:
        return action if isinstance(action, str) else action[0]

    def of_kind(kind: str | None, state: Any, rng: Random) -> Any:
        legal = list(world.actions(state))
        return rng.choice([action for action in legal if kind_of(action) == kind] or legal)

    kinds = set(map(kind_of, world.actions(world.reset(Random(0)))))
    blind = [mean_return(world, partial(of_kind, kind)) for kind in [None, *kinds]]
    return References(blind[0], max(blind), mean_return(world, world.guide))


def measure(
    path: Path,
    learner: str,
    larger: bool,
    disguise: str | None,
    seeds: range,
    changes: list[str],
    **options: Any,
) -> list[Any]:
    """A row of the table."""
    config = yaml.safe_load(path.read_text("utf-8"))
    task = str(path.resolve().parent / config["environment"]["type"])
    config["environment"] |= (
        {"type": DISGUISED, "task": task} | DISGUISES[disguise] if disguise else {"type": task}
    )
    tested_on = config["environment"] | (config["evaluation"]["environment"] if larger else {})
    own = ["agent=policy" if learner == "policy" else f"regressor={learner}"]
    own += ["evaluation.every=1000000", "evaluation.episodes=1", "evaluation.environment=null"]
    folder = Path("results/gallery", learner, path.stem)
    (runs,) = rrl.run(config, folder, changes=own + changes, seeds=seeds, **options).variants
    if runs.failed:
        raise click.ClickException(f"runs failed in {folder}")
    test = {"environment": {key: value for key, value in tested_on.items() if key != "type"}}
    totals = [
        rrl.load_model(model, trust_code=True)
        .evaluate({"evaluation": test | {"episodes": 100}})
        .measures["total_reward"]
        for model in runs.models
    ]
    known = references(tested_on)
    scores = list(map(known.score, totals))
    rules, seconds = median(runs.final("leaves")), median(runs.cpu_seconds)
    return [path.stem, fmean(scores), min(scores), known.score(known.random), rules, seconds]


@click.command(help=__doc__)
@click.argument("configs", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("--learner", "learners", multiple=True, default=["policy"], help="Or a regressor.")
@click.option("--larger/--training-size", default=True, help="The worlds to test on.")
@click.option("--disguise", type=click.Choice(list(DISGUISES)), help="Of the rewards or the facts.")
@click.option("--seeds", default=5, show_default=True)
@click.option("--first-seed", default=0, show_default=True)
@click.option("--set", "changes", multiple=True, metavar="KEY=VALUE")
@click.option("--jobs", type=int)
def main(
    configs: list[Path],
    learners: list[str],
    larger: bool,
    disguise: str | None,
    seeds: int,
    first_seed: int,
    changes: list[str],
    jobs: int | None,
) -> None:
    groups = (
        {"Tasks": configs}
        if configs
        else {
            "Tasks used in tuning": sorted(GALLERY.glob("*.yaml")),
            "Tasks set aside": sorted(GALLERY.glob("set_aside/*.yaml")),
        }
    )
    chosen = range(first_seed, first_seed + seeds)
    columns = [Column("task"), Column("score", ".2f"), Column("worst seed", ".2f")]
    columns += [Column("random play", ".2f"), Column("leaves", ".0f"), Column("CPU s", ".1f")]
    click.echo(f"Seeds {chosen[0]} to {chosen[-1]}, on {describe_hardware()}\n")
    options = {"jobs": jobs, "overwrite": True, "quiet": True}
    for learner in learners:
        for title, paths in groups.items():
            rows = [
                measure(it, learner, larger, disguise, chosen, list(changes), **options)
                for it in paths
            ]
            _, scores, worst, random, rules, seconds = zip(*rows, strict=True)
            summary = fmean(scores), min(worst), fmean(random), median(rules), median(seconds)
            table = Table(f"{title}: {learner}", columns, [*rows, ["all", *summary]])
            click.echo(render([table], "markdown"))


if __name__ == "__main__":
    main()
