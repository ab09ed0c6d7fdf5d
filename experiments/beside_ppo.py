"""The policy agent on Gymnasium's small tasks, beside Stable-Baselines3's PPO if it is installed.

    python -m experiments.beside_ppo [ID ...]

Both have their defaults. A run ends when 100 test episodes reach the task's target on average, or
after a budget of steps. Steps include our trial episodes, and CPU time leaves out the tests.
"""

import importlib.util
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from statistics import fmean, median

import click

from experiments.hardware import describe_hardware
from rrl.agents import episodes
from rrl.compilation import cpu_seconds
from rrl.config.design import load_design
from rrl.config.resolved import Briefing
from rrl.config.tasks import Tasks
from rrl.report.formats import Column, Table, render

# Gymnasium's own thresholds; CliffWalking has none, so this is its best return.
TARGETS = {
    "CartPole-v1": 475,
    "Acrobot-v1": -100,
    "MountainCar-v0": -110,
    "FrozenLake-v1": 0.7,
    "CliffWalking-v1": -13,
}
TESTED_EVERY = 2048  # steps; one of PPO's rollouts
GLANCE, TEST = 5, 100  # episodes

Progress = Iterator[tuple[int, Callable[[int], float]]]  # the steps so far, and a way to test


def ours(task: str, seed: int) -> Progress:
    config = load_design({"environment": {"type": "gymnasium", "id": task}}).variants[0].config
    tasks, rng = Tasks(), Random(seed)
    world = tasks.get(config.stages[0].task)
    agent = config.learning.build(Briefing.of(world, world.bias()))

    def test(count: int) -> float:
        played = episodes.test(agent, world, count, Random(f"test {seed}"))
        return fmean(world.measures(episode)["score"] for episode in played)

    steps = world.trial_steps
    while True:
        until = steps + TESTED_EVERY
        while steps < until:
            steps += len(episodes.train(agent, world, rng).steps)
        yield steps, test


def ppo(task: str, seed: int) -> Progress:
    import gymnasium
    import torch
    from stable_baselines3 import PPO
    from stable_baselines3.common.env_util import make_vec_env
    from stable_baselines3.common.evaluation import evaluate_policy

    torch.set_num_threads(1)
    limit = gymnasium.spec(task).max_episode_steps or 1000
    make = partial(gymnasium.make, task, max_episode_steps=limit)
    model = PPO("MlpPolicy", make(), seed=seed)

    def test(count: int) -> float:
        return evaluate_policy(model, make_vec_env(make, count, seed + 1000), count)[0]

    while True:
        model.learn(TESTED_EVERY, reset_num_timesteps=False)
        yield model.num_timesteps, test


def attempt(progress: Progress, target: float, budget: int) -> tuple[float, int, float]:
    """The last score, the steps and the CPU seconds."""
    seconds, resumed = 0.0, cpu_seconds()
    while True:
        steps, test = next(progress)
        seconds += cpu_seconds() - resumed
        if steps >= budget or test(GLANCE) >= target - abs(target) / 10:
            score = test(TEST)
            if score >= target or steps >= budget:
                click.echo(f"{score:.4g} after {steps:,} steps, {seconds:.1f} s", err=True)
                return score, steps, seconds
        resumed = cpu_seconds()


@click.command(help=__doc__)
@click.argument("tasks", nargs=-1, type=click.Choice(list(TARGETS)))
@click.option("--seeds", default=5, show_default=True)
@click.option("--budget", default=100_000, show_default=True, help="Steps for one run.")
def main(tasks: list[str], seeds: int, budget: int) -> None:
    learners = {"policy agent": ours}
    if importlib.util.find_spec("stable_baselines3"):
        learners["PPO"] = ppo
    for learner in learners.values():
        next(learner("CartPole-v1", 100))  # so that loading libraries is not timed
    columns = [Column("learner"), Column("runs on target"), Column("median score", ".4g")]
    columns += [Column("median steps", ",.0f"), Column("median CPU s", ".1f")]
    click.echo(f"Seeds 0 to {seeds - 1}, on {describe_hardware()}\n")
    for task in tasks or TARGETS:
        rows = []
        for name, learner in learners.items():
            runs = [attempt(learner(task, seed), TARGETS[task], budget) for seed in range(seeds)]
            reached = sum(score >= TARGETS[task] for score, _, _ in runs)
            rows.append([name, f"{reached} of {seeds}", *map(median, zip(*runs, strict=True))])
        click.echo(render([Table(f"{task}, target {TARGETS[task]}", columns, rows)], "markdown"))


if __name__ == "__main__":
    main()
