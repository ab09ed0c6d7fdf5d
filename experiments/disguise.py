"""A task with its rewards scaled, or with other names for its predicates and their arguments in
reverse. Neither should change what a learner achieves."""

import runpy
import zlib
from random import Random
from typing import Any

from rrl.logic.facts import as_term


class Disguised:
    def __init__(self, task: str, factor: float = 1, rename: bool = False, **arguments: Any):
        file, name = task.rsplit(":", 1)
        self.world = runpy.run_path(file)[name](**arguments)
        self.factor, self.rename = factor, rename
        self.max_steps = getattr(self.world, "max_steps", 200)

    def reset(self, rng: Random) -> Any:
        return self.world.reset(rng)

    def facts(self, state: Any) -> list[Any]:
        facts = list(self.world.facts(state))
        if not self.rename:
            return facts
        terms = map(as_term, facts)
        return [(f"p{zlib.crc32(name.encode())}", *args[::-1]) for name, args in terms]

    def actions(self, state: Any) -> Any:
        return self.world.actions(state)

    def step(self, state: Any, action: Any, rng: Random) -> tuple[Any, float, bool, bool]:
        state, reward, terminated, truncated = self.world.step(state, action, rng)
        return state, self.factor * reward, terminated, truncated

    def guide(self, state: Any, rng: Random) -> Any:
        return self.world.guide(state, rng)
