"""A random walk in a PDDL world of ten blocks, beside pddlgym."""

from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from pddlgym.core import PDDLEnv

from experiments.bench.measuring import Row, rates, timed
from experiments.pddl_problems import blocksworld
from rrl.environments.pddl import Pddl

DOMAIN = Path(__file__).with_name("blocksworld.pddl")
STEPS = 5000


def rows() -> Iterator[Row]:
    with TemporaryDirectory() as folder:
        problem = Path(folder, "problem.pddl")
        problem.write_text(blocksworld(Random(0), 10).replace("- object", "- block"), "utf-8")
        world = Pddl(Pddl.Settings(type="pddl", domain=DOMAIN, problems=str(problem)))
        gym = PDDLEnv(str(DOMAIN), folder, operators_as_actions=True, dynamic_action_space=True)

    def walk() -> float:
        rng, offered = Random(0), 0
        state = world.reset(rng)
        for _ in range(STEPS):
            actions = world.actions(state)
            offered += len(actions)
            state, *_ = world.step(state, rng.choice(actions), rng)
        return offered / STEPS

    def walk_in_gym() -> float:
        rng, offered = Random(0), 0
        state, _ = gym.reset()
        for _ in range(STEPS):
            actions = list(gym.action_space.all_ground_literals(state))
            offered += len(actions)
            state, *_ = gym.step(rng.choice(actions))
        return offered / STEPS

    (ours, own), (theirs, other) = timed(walk), timed(walk_in_gym)
    note = f"{own:.1f} actions a state against {other:.1f}"
    yield rates("PDDL, 10 blocks: list the actions and step", STEPS, ours, "pddlgym", theirs, note)
