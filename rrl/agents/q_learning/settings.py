"""Q-learning's settings. Their own values give the papers' algorithm."""

from typing import Literal

from pydantic import Field

from rrl.agents.base import AgentSettings


class QLearningSettings(AgentSettings):
    type: str = "q-learning"
    targets: Literal["q-values", "gaps"] = "q-values"
    exploration: Literal["boltzmann", "epsilon-greedy", "mixed"] = "boltzmann"
    temperature: float = Field(0.1, gt=0)  # a share of the rewards' scale, or of the gaps' spread
    epsilon: float = Field(0.3, ge=0, le=1)
    patience: int = Field(0, ge=0)  # unrewarded episodes in a row, after which Boltzmann adds ε
    least_epsilon: float = Field(0.02, gt=0, le=1)  # `mixed` draws each episode's from here to 1
    warm_up: int = Field(50, ge=0)  # and keeps it above warm_up / (warm_up + episodes)
    reward_scale: float | None = Field(None, gt=0)  # by default, the largest reward or cost so far
    bootstrap_at_limit: bool = True  # or else a truncated episode counts as over
    trace: float = Field(0.0, ge=0, le=1)  # λ
    replay: int = Field(0, ge=0, le=100)  # recent episodes learned again after each new one
    replay_rewarded: int = Field(0, ge=0, le=100)  # the same, of those with a positive reward
    replay_steps: int | None = Field(None, ge=1)  # replay stops once a round has more steps
    memory: int = Field(250, ge=1, le=100_000)  # how many episodes count as recent

    def without_effect(self) -> dict[str, str]:
        idle = {}
        if self.exploration == "epsilon-greedy":
            idle["temperature"] = "exploration: boltzmann"
        elif not (self.exploration == "boltzmann" and self.patience):
            idle["epsilon"] = "exploration: epsilon-greedy"
        if self.exploration != "boltzmann":
            idle["patience"] = "exploration: boltzmann"
        if self.exploration != "mixed":
            idle |= dict.fromkeys(("least_epsilon", "warm_up"), "exploration: mixed")
        if not (self.replay or self.replay_rewarded):
            idle |= dict.fromkeys(("memory", "replay_steps"), "replay or replay_rewarded")
        return idle
