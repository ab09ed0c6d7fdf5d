"""What it costs to reach a user's code: a plug-in learner, a class, and Gymnasium."""

from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from experiments.bench.measuring import Row, timed
from rrl.config.design import load_design
from rrl.config.resolved import Briefing, RunConfig

ROOT = Path(__file__).parents[2]
STEPS = 5000


class IdleRegressor:
    def learn_one(self, x: Any, y: float) -> None:
        pass

    def predict_one(self, x: Any) -> float:
        return 0.0


class IdleAgent:
    def act(self, facts: Any, actions: Any, rng: Random, training: bool) -> Any:
        return actions[0]

    def learn(self, steps: Any) -> None:
        pass


def resolved(config: dict[str, Any]) -> RunConfig:
    return load_design(config).variants[0].config


def random_play(world: Any) -> list[Any]:
    rng, played, steps = Random(0), [], 0
    while steps < STEPS:
        play = world.begin(rng)
        while not play.over:
            play.take(rng.randrange(len(play.actions)), rng)
        played.append(play.episode)
        steps += len(play.episode.steps)
    return played


def learner_rows() -> Iterator[Row]:
    """The learners do nothing, so all of the time is ours."""
    task = {"environment": {"type": "blocks", "blocks": 10, "spare_steps": 20}}
    config = resolved(task | {"regressor": IdleRegressor})
    world = config.stages[0].task.build()
    played, briefing, rng = random_play(world), Briefing.of(world, world.bias()), Random(0)
    steps = [step for episode in played for step in episode.steps]
    regressor, target = config.learning.build(briefing).regressor, np.zeros(1)
    agent = resolved(task | {"agent": IdleAgent}).learning.build(briefing)

    def use_regressor() -> None:
        for step in steps:
            regressor.predict([step.situation])
            regressor.learn([step.situation.only(step.action)], target)

    def use_agent() -> None:
        for episode in played:
            for step in episode.steps:
                agent.explore(step.situation, rng)
            agent.learn(episode)

    note = f"10 blocks, {sum(s.situation.choices for s in steps) / len(steps):.0f} actions a state"
    for work, use in {
        "A user's regressor: score every action, and learn one": use_regressor,
        "A user's agent: act, and learn the step": use_agent,
    }.items():
        yield Row(work, f"{1e6 * timed(use)[0] / len(steps):.1f} µs a step", note=note)


def beside(work: str, world: Any, bare: Any) -> Row:
    """`bare` takes as many random steps, with nothing of ours."""
    ours, played = timed(lambda: random_play(world))
    steps = sum(len(episode.steps) for episode in played)
    theirs = timed(lambda: bare(steps))[0]
    times = (f"{1e6 * seconds / steps:.1f} µs a step" for seconds in (ours, theirs))
    extra = f"{1e6 * (ours - theirs) / steps:.1f} µs more"
    return Row(work, next(times), f"bare: {next(times)}", theirs / ours, extra)


def class_row() -> Row:
    task = {"type": f"{ROOT}/configs/custom/workshop.py:Workshop", "parts": 8}
    world: Any = resolved({"environment": task, "agent": "random"}).stages[0].task.build()

    def bare(steps: int) -> None:
        own, rng = world.world.object, Random(0)
        state = own.reset(rng)
        for _ in range(steps):
            own.facts(state)
            state, _, done, cut = own.step(state, rng.choice(own.actions(state)), rng)
            if done or cut:
                state = own.reset(rng)

    return beside("A user's class: the workshop, 8 parts", world, bare)


def gymnasium_row(name: str) -> Row:
    task = {"type": "gymnasium", "id": name}
    world: Any = resolved({"environment": task, "agent": "random"}).stages[0].task.build()

    def bare(steps: int) -> None:
        env, rng, over = world.env, Random(0), True
        for _ in range(steps):
            if over:
                env.reset(seed=rng.getrandbits(32))
            over = any(env.step(rng.randrange(len(world.actions)))[2:4])

    return beside(f"Gymnasium: {name}", world, bare)


def rows() -> Iterator[Row]:
    yield from learner_rows()
    yield class_row()
    if find_spec("gymnasium"):
        yield from map(gymnasium_row, ["CartPole-v1", "FrozenLake-v1"])
