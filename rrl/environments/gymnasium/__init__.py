"""Any Gymnasium environment with discrete actions."""

from rrl.environments.gymnasium.environment import Gymnasium

__all__ = ["Gymnasium"]
