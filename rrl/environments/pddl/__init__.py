"""Planning problems in PDDL, with or without probabilistic effects, as an environment."""

from rrl.environments.pddl.environment import Pddl

__all__ = ["Pddl"]
