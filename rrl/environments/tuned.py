"""The defaults of each learner in the built-in environments, tuned on seeds from 100 up."""

from typing import Any

Defaults = dict[str, dict[str, Any]]

# Q-targets are noisier than class labels, so TgR forgets and revises more slowly.
_TREES: Defaults = {
    "tg": {"min_samples": 80},
    "tgr": {
        "min_samples": 80,
        "significance": 1e-5,
        "fading": 0.9995,
        "unexplained": 0.92,
        "keep_margin": -0.5,
    },
}
# While rewards are rare, all of a tree's values sink together and it loses what it knew.
_REPLAYING = {
    "discount": 0.95,
    "temperature": 0.01,
    "bootstrap_at_limit": False,
    "trace": 0.7,
    "replay": 1,
    "replay_rewarded": 2,
}
_INSTANCE_AGENT = {"temperature": 0.05, "bootstrap_at_limit": False}
_BLOCKS_WORLD: dict[str, Defaults] = {
    "tg": {"regressor": {"min_samples": 150}, "agent": {"temperature": 0.02}},
    "tgr": {"regressor": _TREES["tgr"], "agent": {"temperature": 0.02}},
    "rib": {"regressor": {"max_variance": 0.5}, "agent": _INSTANCE_AGENT},
    "trendi": {"regressor": {"max_variance": 0.5, "min_samples": 200}, "agent": _INSTANCE_AGENT},
    "kbr": {
        "regressor": {"walk_length": 8, "directed": True, "beta": 1.0, "rho": 0.03},
        "agent": {"exploration": "epsilon-greedy"},
    },
}


def for_tictactoe(learner: str) -> Defaults:
    return {"regressor": _TREES[learner], "agent": _REPLAYING} if learner in _TREES else {}


def for_blocks(learner: str, guided: bool) -> Defaults:
    """With guidance, the trees learn on(A,B) better by the papers' plain Q-learning."""
    if learner in _TREES and not guided:
        return {"regressor": _TREES[learner], "agent": _REPLAYING}
    return _BLOCKS_WORLD.get(learner, {})
