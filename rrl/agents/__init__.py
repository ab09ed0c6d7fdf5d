"""Learners that act, and the loop in which they do."""

from rrl.agents.base import Agent
from rrl.agents.supervised import Supervised
from rrl.registry import OWN_CLASS, Registry

__all__ = ["AGENTS", "Agent", "Supervised"]

# A config that names no agent gets the first of those that fit its keys best.
AGENTS = Registry[Agent](
    "agent",
    {
        "policy": "rrl.agents.policy:PolicyLearning",
        "q-learning": "rrl.agents.q_learning:QLearning",
        "random": "rrl.agents.baselines:RandomPlay",
        "guide": "rrl.agents.baselines:Guided",
        OWN_CLASS: "rrl.agents.own:OwnAgent",
    },
)
