"""One instance of a domain, and its episodes."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import Any

import numpy as np

from rrl.environments.base import Play
from rrl.environments.rddl.choices import Choices
from rrl.environments.rddl.expressions import Evaluator, Values
from rrl.environments.rddl.facts import NOOP, Facts
from rrl.environments.rddl.preconditions import precondition
from rrl.environments.rddl.reading import blamed_on, simulator_of
from rrl.environments.rddl.relevance import Relevance
from rrl.logic.facts import Situation, pack_fact
from rrl.logic.terms import Term
from rrl.settings import SourceFile

Menu = tuple[list[Term], bytes]
"""Actions, and the same packed."""


class Instance:
    def __init__(self, domain: SourceFile, file: SourceFile) -> None:
        self.name, self.title = file.name, f"{domain.name} with {file.name}"
        self.simulator = simulator_of(domain, file)
        self.model = self.simulator.rddl
        with blamed_on(self.title):
            self.choices, evaluate = Choices(self.simulator), Evaluator(self.simulator)
            self.most = min(self.model.max_allowed_actions, len(self.choices.idle))
            self.facts = Facts(self.simulator, self.choices, self.most > 1)
            self._relevance = Relevance(evaluate, self.choices)
            self._preconditions = [
                precondition(rule, evaluate, self.choices, self.most)
                for rule in self.model.preconditions
            ]
        self.numbers = {action: number for number, action in enumerate(self.facts.actions)}
        self._menu = lru_cache(maxsize=4096)(self._list)

    def menu(self, values: Values, chosen: tuple[int, ...], barred: Sequence[int] = ()) -> Menu:
        """What may be added to the choices made so far. `noop` adds nothing more."""
        allowed = np.ones(len(self.numbers) + 1, bool)
        allowed[:-1] = len(chosen) < self.most and self._relevance.in_state(values)
        for rule in self._preconditions:
            allowed &= rule.allows(values, chosen)
        for choice in chosen:
            allowed[:-1] &= self.choices.cells != self.choices.cells[choice]
        for choice in barred:
            allowed[choice] = False
        return self._menu(allowed.tobytes())

    def can_complete(self, values: Values, chosen: tuple[int, ...]) -> bool:
        """Whether these choices, with any others, make a legal joint action."""
        further = self.menu(values, chosen)[0]
        return NOOP in further[-1:] or any(
            self.can_complete(values, self.extended(chosen, action)) for action in further
        )

    def extended(self, chosen: tuple[int, ...], action: Term) -> tuple[int, ...]:
        return tuple(sorted([*chosen, self.numbers[action]]))

    def _list(self, allowed: bytes) -> Menu:
        every = [*self.facts.actions, NOOP]
        actions = [every[number] for number in np.flatnonzero(np.frombuffer(allowed, bool))]
        return actions, b"".join(map(pack_fact, actions))


class RddlPlay(Play):
    """Where several actions fit into a step, they are chosen one after another. The world moves on
    at `noop`, or when nothing more can be added."""

    __slots__ = ("_barred", "_chosen", "_ended", "_generator", "_instance", "_values", "time")

    def __init__(self, instance: Instance, seed: int) -> None:
        self._instance, self._generator = instance, np.random.default_rng(seed)
        self._ended = instance.simulator.reset()[1]
        self._values = instance.simulator.subs
        self._chosen: tuple[int, ...] = ()
        self._barred: list[int] = []
        self.time = 0
        super().__init__(instance.name, instance.model.horizon * (len(instance.numbers) + 1))

    def observe(self) -> tuple[Situation, Sequence[Term]]:
        instance, values = self._instance, self._values
        menu = ([], b"") if self._ended else instance.menu(values, self._chosen, self._barred)
        facts = instance.facts.packed(values, self._chosen)
        return Situation(facts, menu[1], len(menu[0]), instance.facts.static), menu[0]

    def advance(self, action: Any, rng: Random) -> tuple[float, bool, bool]:
        instance = self._instance
        if action != NOOP:
            chosen = instance.extended(self._chosen, action)
            further = [NOOP]
            if len(chosen) < instance.most:
                further = instance.menu(self._values, chosen, self._barred)[0]
            if further[-1:] != [NOOP] and not instance.can_complete(self._values, chosen):
                self._barred.append(instance.numbers[action])  # intervals do not foresee everything
                return self._go_on_choosing()
            self._chosen = chosen
            if further != [NOOP]:
                return self._go_on_choosing()
        return self._simulate()

    def _go_on_choosing(self) -> tuple[float, bool, bool]:
        self.episode.instants.add(len(self.episode.steps))
        return 0.0, False, False

    def _simulate(self) -> tuple[float, bool, bool]:
        instance, simulator = self._instance, self._instance.simulator
        simulator.subs, simulator.rng = self._values, self._generator
        with blamed_on(instance.title):
            _, reward, terminated = simulator.step(instance.choices.tensors(self._chosen))
            truncated = not simulator.check_state_invariants(silent=True)
        self._chosen, self._barred, self.time = (), [], self.time + 1
        return reward, terminated, truncated or self.time >= instance.model.horizon


read_instance = lru_cache(maxsize=32)(Instance)
