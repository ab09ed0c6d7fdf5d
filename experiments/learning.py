"""How well each learner learns with its defaults: the figures of docs/learners.md.

python -m experiments.learning [--seeds N] [STUDY ...]
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click
import numpy as np
import yaml

import rrl
from experiments.hardware import describe_hardware
from rrl.storage.results import VariantResults

Config = dict[str, Any]

CONFIGS = Path(__file__).parents[1] / "configs"
BOTH_CLEAR = "clear(A), clear(B)"
CONCEPTS = "triangle(X), in(X,Y), circle(Y)", "circle(X), in(X,Y), triangle(Y)"
DEEP_CONCEPTS = (
    "triangle(X), in(X,Y), in(Y,Z), triangle(Z)",
    "circle(X), in(X,Y), in(Y,Z), triangle(Z)",
    "triangle(X), in(X,Y), circle(Y), in(Y,Z), triangle(Z)",
    "circle(X), in(X,Y), circle(Y), in(Y,Z), circle(Z)",
)
POLICY = {"policy": {"agent": "policy"}}


def measured(name: str, config: Config | Path, *changes: str) -> list[VariantResults]:
    print(f"\n{name}")
    output = Path("results/learning", name)
    options = click.get_current_context().params
    seeds, jobs = options["seeds"], options["jobs"]
    results = rrl.run(
        config, output, changes=changes, seeds=seeds, jobs=jobs, overwrite=True, quiet=True
    )
    return list(results.variants)


def report(variant: VariantResults, figures: dict[str, Any]) -> None:
    figures = figures | {size: variant.final(size) for size in ("leaves", "stored_examples")}
    figures["CPU s"] = variant.cpu_seconds
    parts = (
        f"{name} {np.mean(values):.3f} ({np.min(values):.2f} to {np.max(values):.2f})"
        for name, values in figures.items()
        if np.any(values)
    )
    print(f"  {variant.label}: {'; '.join(parts)}", flush=True)


def regressors(*names: str) -> Config:
    return {name: {"regressor": name} for name in names}


def protocol(goal: str, episodes: int, variants: Config, every: int = 100) -> Config:
    """That of the TRENDI paper."""
    return {
        "episodes": episodes,
        "environment": {"type": "blocks", "goal": goal, "blocks": "3..5"},
        "guidance": {"every": 50, "traces": 5, "environment": {"blocks": 10}},
        "evaluation": {"every": every, "episodes": 200, "environment": {"blocks": "3..10"}},
        "variants": variants,
    }


def in_larger_world(variant: VariantResults, blocks: int) -> list[float]:
    changes = [f"evaluation.environment.blocks={blocks}", "evaluation.episodes=50"]
    return [rrl.load_model(model).evaluate(changes).measures["score"] for model in variant.models]


def q_learning() -> None:
    learners = regressors("tg", "tgr", "rib", "trendi", "kbr")
    for goal, episodes in (("on(A,B)", 2500), ("stack", 500), ("unstack", 500)):
        for variant in measured(goal, protocol(goal, episodes, learners, every=episodes)):
            report(variant, {"score": variant.final()})


def reversal() -> None:
    config = protocol("stack", 500, regressors("tg", "tgr", "rib", "trendi", "kbr"), every=1000)
    stages = [
        {"episodes": config.pop("episodes")},
        {"episodes": 300, "environment.goal": "unstack"},
    ]
    for variant in measured("stack, then unstack", config | {"schedule": stages}):
        report(variant, {"score": variant.final()})


def policy() -> None:
    (short,) = measured("policy, 250 episodes", protocol("on(A,B)", 250, POLICY, every=250))
    report(short, {"score": short.final()})
    goals = {"on(A,B)": 500} | dict.fromkeys(("stack", "unstack", "clear(A)", BOTH_CLEAR), 100)
    for goal, episodes in goals.items():
        (variant,) = measured(f"policy, {goal}", protocol(goal, episodes, POLICY))
        larger = {f"{blocks} blocks": in_larger_world(variant, blocks) for blocks in (50, 100)}
        report(variant, {"score": variant.final()} | larger)
    harder = {"no guidance": {"guidance": None}, "spare steps": {"environment.spare_steps": 5}}
    for variant in measured("policy, harder", protocol("on(A,B)", 1000, harder) | POLICY["policy"]):
        report(variant, {"score": variant.final()})


def policy_transfer() -> None:
    transfer(POLICY)


def transfer(learners: Config | None = None) -> None:
    def stages(*lengths_and_tasks: tuple[int, Config]) -> list[Config]:
        return [{"episodes": length, "environment": task} for length, task in lengths_and_tasks]

    schedules = {
        "blocks": stages(
            (300, {"goal": "clear(A)", "blocks": 4}),
            (300, {"goal": BOTH_CLEAR, "blocks": 7}),
            (400, {"goal": "on(A,B)", "blocks": 10}),
            (500, {"goal": "on(A,B)", "blocks": 13}),
        ),
        "tictactoe": stages((300, {"opponent": "lookahead"}), (700, {"opponent": "optimal"})),
    }
    for task, schedule in schedules.items():
        ways = {"transfer": schedule, "scratch": schedule[-1:]}
        variants = {
            f"{name}, {way}": learner | {"schedule": ways[way]}
            for name, learner in (learners or regressors("tg", "tgr")).items()
            for way in ways
        }
        config = {
            "environment": {"type": task},
            "evaluation": {"every": 1500},
            "variants": variants,
        }
        for variant in measured(f"transfer, {task}", config):
            report(variant, {"score": variant.final()})


def drift() -> None:
    for name in ("alternating", "harder"):
        config = yaml.safe_load((CONFIGS / f"paper/tgr-drift-{name}.yaml").read_text("utf-8"))
        config |= {"variants": regressors("tg", "tgr"), "evaluation": {"every": 1000}}
        for noise in (0, 0.1):
            for variant in measured(f"{name}, noise {noise}", config, f"data.noise={noise}"):
                recovered = [variant.at(int(step) + 1000).mean() for step in variant.stage_changes]
                figures = {"after each change": recovered, "score": variant.final()}
                nodes = variant.curve("nodes").values
                report(variant, figures | {"nodes": nodes[:, -1], "most nodes": nodes.max(axis=1)})


def depth() -> None:
    """Each concept from scratch, and for 3,000 examples after another."""
    before = {"examples": 5000, "data": {"concept": CONCEPTS[0]}}
    for number, concept in enumerate(DEEP_CONCEPTS):
        fixed, after = ({"examples": n, "data": {"concept": concept}} for n in (10_000, 3000))
        variants = {
            "tg": {"regressor": "tg", "schedule": [fixed]},
            "tgr": {"regressor": "tgr", "schedule": [fixed]},
            "tgr, after a change": {"regressor": "tgr", "schedule": [before, after]},
        }
        tests = {"every": 10_000, "examples": 1000}
        config = {"data": {"type": "bongard"}, "evaluation": tests, "variants": variants}
        for variant in measured(f"deep concept {number + 1}", config):
            report(variant, {"score": variant.final()})


def recovery() -> None:
    """The second concept comes in short stages, since each stage ends with a test."""
    for before in (5000, 1_000_000):
        first, second = ({"data": {"concept": concept}} for concept in CONCEPTS)
        after = [second | {"examples": 50} for _ in range(30)]
        config = {
            "data": {"type": "bongard"},
            "schedule": [first | {"examples": before}, *after],
            "evaluation": {"every": before},
        }
        (variant,) = measured(f"change after {before}", config)
        steps, scores = variant.curve()
        reached = np.where((steps > before) & (scores >= 0.99), steps - before, np.inf)
        report(variant, {"examples to 0.99": reached.min(axis=1)})


STUDIES: dict[str, Callable[[], None]] = {
    study.__name__: study
    for study in (q_learning, reversal, transfer, drift, depth, recovery, policy, policy_transfer)
}


@click.command(help=__doc__)
@click.argument("studies", nargs=-1, type=click.Choice(list(STUDIES)))
@click.option("--seeds", default=10, show_default=True)
@click.option("--jobs", type=int)
def main(studies: list[str], seeds: int, jobs: int | None) -> None:
    print(f"Means of seeds 0 to {seeds - 1}, with the least and the most, on {describe_hardware()}")
    for name in studies or STUDIES:
        STUDIES[name]()


if __name__ == "__main__":
    main()
