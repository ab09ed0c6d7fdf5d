"""Relational Q-learning: a first-order regressor stands in for the table of Q-values."""

from rrl.agents.q_learning.agent import QLearning
from rrl.agents.q_learning.settings import QLearningSettings

__all__ = ["QLearning", "QLearningSettings"]
