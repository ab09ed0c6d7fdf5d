"""Planning problems in PDDL as an environment."""

from rrl.environments.pddl.environment import Pddl, find_plan

__all__ = ["Pddl", "find_plan"]
