"""Learners that act, and the loop in which they do."""

from typing import Any

from rrl.agents.base import Agent
from rrl.agents.supervised import Supervised
from rrl.environments.base import Environment
from rrl.registry import look_up
from rrl.regressors import regressor_class
from rrl.task import Defaults, Task, Training

__all__ = ["AGENTS", "Agent", "Supervised", "agent_class", "defaults_for"]

AGENTS = {
    "q-learning": "rrl.agents.q_learning:QLearning",
    "policy": "rrl.agents.policy:PolicyLearning",
}


def agent_class(name: str) -> Any:
    return look_up(AGENTS, name, "agent")


def defaults_for(task: Task, learner: str, training: Training) -> Defaults:
    """The defaults of each block of a config: what suits this kind of task, then the task's own."""
    blocks = task.defaults(learner, training)
    if learner == "policy":
        return blocks | {"agent": {"deterministic": not task.noisy} | blocks.get("agent", {})}
    regressor = regressor_class(learner)
    # With costs, early targets are too high, and must be averaged away just as noise is.
    noisy = task.noisy or not task.rewards_only_the_goal
    suited = regressor.defaults(noisy=noisy, drifting=training.drifting)
    if isinstance(task, Environment):
        suited |= regressor.for_q_values
    return blocks | {"regressor": suited | blocks.get("regressor", {})}
