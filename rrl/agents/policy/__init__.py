"""The policy agent, which is ours and not the papers': it learns the order of a state's actions."""

from rrl.agents.policy.agent import PolicyLearning

__all__ = ["PolicyLearning"]
