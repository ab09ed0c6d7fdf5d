"""Short episodes that show whether a user's class is repeatable, and where it keeps its state."""

import pickle
import sys
from random import Random
from types import ModuleType
from typing import Any

import cloudpickle

from rrl.environments.custom.checked import CheckedWorld

_EPISODES = 8
_STEPS = 30
_BYTES = 100_000  # of the facts and actions of one episode

Transcript = list[Any]


def has_value_states(world: CheckedWorld) -> bool:
    """Whether all that varies is in its states, and a step leaves the old state as it was.

    In doubt the answer is no, which costs only speed. Refuses a class that is not repeatable.
    """
    before = _snapshot(world)
    for seed in range(_EPISODES):
        first, second = _transcript(world, seed), _transcript(world, seed)
        if first != second:
            method = "reset" if first[0] != second[0] else "step"
            raise world.fault(
                method,
                "is not repeatable; draw random numbers only from its rng, and start each episode "
                "afresh in reset",
            )
        if seed == 0 and (before is None or _snapshot(world) != before):
            return False
        if not _survives_disturbance(world, seed, first):
            return False
    return _snapshot(world) == before


def _transcript(world: CheckedWorld, seed: int, disturbed: bool = False) -> Transcript:
    """What random play sees. A disturbance begins another episode, and tries each step first."""
    rng, dice = Random(seed), Random(seed)
    state, size = world.reset(rng), 0
    seen: Transcript = [world.observe(state)[0]]
    for _ in range(min(_STEPS, world.max_steps)):
        if disturbed:
            world.reset(Random(seed + 1))
        situation, actions = world.observe(state)
        size += len(situation.facts) + len(situation.actions)
        if not actions or size > _BYTES:
            break
        action = dice.choice(actions)
        if disturbed:
            world.step(state, action, Random(seed + 1))
            situation = world.observe(state)[0]
        state, reward, terminated, truncated = world.step(state, action, rng)
        seen.append((situation, reward, terminated, truncated))
        if terminated or truncated:
            break
    return seen


def _survives_disturbance(world: CheckedWorld, seed: int, usual: Transcript) -> bool:
    try:
        return _transcript(world, seed, disturbed=True) == usual
    except ValueError:  # a step out of turn is no fault of a class that keeps its own state
        return False


def _snapshot(world: CheckedWorld) -> bytes | None:
    """The data of the object, its class and its module; None if they cannot be compared."""
    cls = type(world.object)
    holders = [cls, sys.modules[cls.__module__]] if world.defines(cls) else [cls]
    shared = [
        value
        for holder in holders
        for name, value in vars(holder).items()
        if not (name.startswith(("__", "_abc")) or callable(value) or isinstance(value, ModuleType))
    ]
    try:
        return bytes(cloudpickle.dumps([object.__getstate__(world.object), shared]))
    except pickle.PicklingError, TypeError, RecursionError:
        return None
