"""The policy agent's settings. docs/policy.md explains each."""

from pydantic import Field

from rrl.agents.base import AgentSettings
from rrl.trees.tree import MAX_DEPTH


class PolicySettings(AgentSettings):
    type: str = "policy"

    # Exploring
    epsilon: float = Field(0.1, ge=0, le=1)
    temperature: float = Field(1.0, gt=0)
    novelty: float = Field(0.5, ge=0, le=1)
    whims: float = Field(0.1, ge=0, le=1)

    # The memory and the critic
    discount: float = Field(0.99, gt=0, le=1)
    trace: float | None = Field(None, gt=0, lt=1)
    half_life: float = Field(500, gt=0)
    max_examples: int = Field(100_000, ge=1)

    # The actor
    rounds: int = Field(4, ge=1, le=100)
    depth: int = Field(4, ge=1, le=12)
    learning_rate: float = Field(0.5, gt=0, le=1)
    split_price: float = Field(3.0, ge=0)
    fading: float = Field(0.92, gt=0, le=1)
    self_imitation: bool = True
    max_tests: int = Field(500, ge=1, le=20_000)

    # The rules
    refit_every: int = Field(10, ge=1)
    penalty: float = Field(1.0, gt=0)
    number_cost: float = Field(2.0, ge=0)
    max_leaves: int = Field(40, ge=2, le=MAX_DEPTH)
    beam: int = Field(3, ge=1, le=100)
    trials: float = Field(0.25, ge=0, le=1)
