"""How well each learner learns with its defaults: the figures of docs/learners.md.

python -m experiments.learning [STUDY ...]
"""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

import rrl
from experiments.hardware import describe_hardware
from rrl.storage.results import VariantResults

Config = dict[str, Any]

CONFIGS = Path(__file__).parents[1] / "configs"
BOTH_CLEAR = "clear(A), clear(B)"
CONCEPTS = "triangle(X), in(X,Y), circle(Y)", "circle(X), in(X,Y), triangle(Y)"
POLICY = {"policy": {"agent": "policy"}}


def measured(name: str, config: Config | Path, *changes: str) -> list[VariantResults]:
    print(f"\n{name}")
    output = Path("results/learning", name)
    results = rrl.run(config, output, changes=changes, seeds=10, overwrite=True, quiet=True)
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
        for variant in measured(goal, protocol(goal, episodes, learners)):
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


def transfer() -> None:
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
        told = [stage | {"announce": True} for stage in schedule[1:]]
        ways = {"transfer": schedule, "announced": schedule[:1] + told, "scratch": schedule[-1:]}
        variants = {
            f"{name}, {way}": learner | {"schedule": ways[way]}
            for name, learner in (regressors("tg", "tgr") | POLICY).items()
            for way in ways
        }
        config = {"environment": {"type": task}, "evaluation": {"every": 500}, "variants": variants}
        for variant in measured(f"transfer, {task}", config):
            report(variant, {"score": variant.final()})


def drift() -> None:
    for name in ("alternating", "harder"):
        path = CONFIGS / f"paper/tgr-drift-{name}.yaml"
        for noise in (0, 0.1):
            for variant in measured(f"{name}, noise {noise}", path, f"data.noise={noise}"):
                recovered = [variant.at(int(step) + 1000).mean() for step in variant.stage_changes]
                figures = {"after each change": recovered, "score": variant.final()}
                nodes = variant.curve("nodes").values
                report(variant, figures | {"nodes": nodes[:, -1], "most nodes": nodes.max(axis=1)})


def recovery() -> None:
    """The second concept comes in short stages, since each stage ends with a test."""
    for before, announce in ((5000, False), (5000, True), (1_000_000, False)):
        first, second = ({"data": {"concept": concept}} for concept in CONCEPTS)
        after = [second | {"examples": 50, "announce": announce and not n} for n in range(30)]
        config = {
            "data": {"type": "bongard"},
            "schedule": [first | {"examples": before}, *after],
            "evaluation": {"every": before},
        }
        (variant,) = measured(f"change after {before}{', announced' * announce}", config)
        steps, scores = variant.curve()
        reached = np.where((steps > before) & (scores >= 0.99), steps - before, np.inf)
        report(variant, {"examples to 0.99": reached.min(axis=1)})


STUDIES: dict[str, Callable[[], None]] = {
    study.__name__: study for study in (q_learning, policy, transfer, drift, recovery)
}

if __name__ == "__main__":
    print(f"Means of seeds 0 to 9, with the least and the most, on {describe_hardware()}")
    for name in sys.argv[1:] or STUDIES:
        STUDIES[name]()
