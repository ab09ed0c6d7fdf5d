"""The defaults of each learner in the built-in environments, tuned on seeds from 100 up."""

from typing import Any

from rrl.task import Defaults, Training

_GREEDY: dict[str, Any] = {"exploration": "epsilon-greedy"}
# Without replay, while rewards are rare, all of a tree's values sink and it loses what it knew.
_REPLAYING = _GREEDY | {
    "epsilon": 0.04,
    "discount": 0.95,
    "bootstrap_at_limit": False,
    "trace": 0.85,
    "replay": 1,
    "replay_rewarded": 2,
}
_KBR: Defaults = {
    "regressor": {"walk_length": 8, "directed": True, "beta": 1.0, "rho": 0.03},
    "agent": _GREEDY,
}
_FOR_TREES = {"temperature": 0.02}
_FOR_STORES = {"temperature": 0.05, "bootstrap_at_limit": False}
_WITH_GUIDANCE: dict[str, Defaults] = {
    "tg": {"regressor": {"min_samples": 150}, "agent": _FOR_TREES},
    "tgr": {"agent": _FOR_TREES},
    "rib": {"regressor": {"max_variance": 0.3}, "agent": _FOR_STORES},
    "trendi": {"regressor": {"max_variance": 0.3, "min_samples": 200}, "agent": _FOR_STORES},
    "kbr": _KBR,
}


def for_tictactoe(learner: str) -> Defaults:
    """A long memory would go on replaying games against an earlier opponent."""
    return _replaying(learner, memory=50) if learner in ("tg", "tgr", "kbr") else {}


def for_blocks(learner: str, training: Training, goal_names_blocks: bool) -> Defaults:
    """With guidance the learners can be nearly greedy, and plain Q-learning does best."""
    if training.guided and learner in ("rib", "trendi") and not goal_names_blocks:
        # With a larger M, a rare run of stack stops exploring before it has found the best moves.
        return {"regressor": {"max_variance": 0.1}, "agent": _FOR_STORES}
    if training.guided or learner == "kbr":
        return _WITH_GUIDANCE.get(learner, {})
    if learner in ("rib", "trendi"):
        agent = _GREEDY | {"bootstrap_at_limit": training.drifting}
        return {"regressor": {"max_variance": 0.2}, "agent": agent}
    return _replaying(learner) if learner in ("tg", "tgr") else {}


def _replaying(learner: str, **changes: int) -> Defaults:
    return {
        "regressor": {"min_samples": 80} if learner == "tg" else {},
        "agent": _REPLAYING | changes,
    }
