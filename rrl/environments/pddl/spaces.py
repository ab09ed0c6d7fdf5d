"""A PDDL problem as a space to search. Its states are integers, with a bit for each fact."""

from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise, product
from typing import NamedTuple

import numpy as np

from rrl.environments.pddl.actions import unpacked
from rrl.environments.pddl.domain import Context, Domain
from rrl.environments.pddl.dynamics import Dynamics, State
from rrl.environments.pddl.formulas import as_literal
from rrl.environments.pddl.grounding import Grounding, Numbering, ground
from rrl.environments.pddl.problem import Problem
from rrl.environments.pddl.twins import Twins, twins_if_needed
from rrl.logic.facts import pack_fact, split
from rrl.logic.syntax import called
from rrl.logic.terms import Predicate, Term, Var, substitute, variables
from rrl.search.space import Estimate, Space

_LINKS_PER_UNIT = 4000  # a unit of work is about 15 microseconds


class ProblemSpace(Space[int, bytes]):
    """Asks the logic engine, and so serves any domain."""

    def __init__(self, dynamics: Dynamics, problem: Problem) -> None:
        self.dynamics, self.problem = dynamics, problem
        self._numbers = Numbering()
        self._facts: list[bytes] = []
        self.decode = lru_cache(maxsize=256)(self._decode)
        self.start = self.bits(split(problem.packed(problem.start)))
        self._wanted = self.bits(split(problem.packed(problem.wanted)))

    def bits(self, facts: Iterable[bytes]) -> int:
        bits = 0
        for number in map(self._numbers.__getitem__, facts):
            bits |= 1 << number
        return bits

    def encode(self, state: State) -> int:
        return self.bits(split(state.facts))

    def _decode(self, bits: int) -> State:
        if len(self._facts) < len(self._numbers):
            self._facts = list(self._numbers)
        octets = np.frombuffer(bits.to_bytes(bits.bit_length() // 8 + 1, "little"), np.uint8)
        numbers = np.flatnonzero(np.unpackbits(octets, bitorder="little")).tolist()
        return self.dynamics.state(self.problem, frozenset(map(self._facts.__getitem__, numbers)))

    @cached_property
    def _twins(self) -> Twins | None:
        return twins_if_needed(self.dynamics, self.decode(self.start))

    @cached_property
    def _grounding(self) -> Grounding | None:
        if self._twins:
            return None
        return ground(self.dynamics.domain, self.problem, self._numbers)

    @cached_property
    def price(self) -> float:  # type: ignore[override]
        return 6 + len(self.problem.start) / 10 + self._heuristic_price

    @property
    def state_bytes(self) -> int:
        """About what a search spends on remembering a state."""
        return 1500 + len(self._numbers) // 7

    @property
    def _heuristic_price(self) -> float:
        return self._grounding.relaxation.size / _LINKS_PER_UNIT if self._grounding else 0

    def actions(self, state: int) -> Sequence[bytes]:
        legal = self._twins.legal if self._twins else self.dynamics.legal
        return list(split(legal(self.decode(state)).packed))

    def is_legal(self, state: int, action: bytes) -> bool:
        return self.dynamics.is_legal(self.decode(state), action)

    def successor(self, state: int, action: bytes) -> int:
        return self._changed(state, self.dynamics.successor(self.decode(state), action))

    def outcomes(self, state: int, action: bytes) -> list[tuple[int, float]]:
        outcomes = self.dynamics.outcomes(self.decode(state), action)
        return [(self._changed(state, after), chance) for after, chance in outcomes.items()]

    def _changed(self, state: int, after: State) -> int:
        return state ^ self.bits(split(self.problem.packed(self.decode(state).atoms ^ after.atoms)))

    def is_goal(self, state: int) -> bool:
        return state & self._wanted == self._wanted and self.decode(state).solved

    def estimate(self, state: int) -> Estimate[bytes]:
        """Where the problem is too large to ground, the count of unmet goals."""
        if not self._grounding:
            return Estimate((self._wanted & ~state).bit_count(), (), state)
        steps, first = self._grounding.relaxation.estimate(state)
        helpful = map(self._grounding.actions.__getitem__, first)
        return Estimate(steps, [each for each in helpful if self.is_legal(state, each)], state)

    def indispensable(self, start: int, plan: Sequence[bytes]) -> set[int]:
        """Those that alone bring about some goal."""
        missing = self._wanted & ~start
        gains = [achieved & missing for achieved in self._achieved(start, plan)]
        once = again = 0
        for gain in gains:
            once, again = once | gain, again | once & gain
        return {place for place, gain in enumerate(gains) if gain & ~again}

    def _achieved(self, start: int, plan: Sequence[bytes]) -> list[int]:
        states = accumulate(plan, self.successor, initial=start)
        return [after & ~before for before, after in pairwise(states)]


class _Masks(NamedTuple):
    tested: int
    needed: int
    touched: int
    added: int


class StripsSpace(ProblemSpace):
    """Where conditions are literals and effects have none, each step is a few operations on bits.

    It is given only actions whose static conditions hold.
    """

    def __init__(self, dynamics: Dynamics, problem: Problem, tests: _Tests) -> None:
        super().__init__(dynamics, problem)
        self._tests = tests
        self._masks = lru_cache(maxsize=100_000)(self._make_masks)

    def _make_masks(self, action: bytes) -> _Masks:
        term = unpacked(action)
        parameters, literals = self._tests[term.predicate]
        bindings = dict(zip(parameters, term.args, strict=True))
        tests = [(pack_fact(substitute(atom, bindings)), holds) for atom, holds in literals]
        changes = self.dynamics.fixed_changes(action)
        needed = self.bits(fact for fact, holds in tests if holds)
        barred = self.bits(fact for fact, holds in tests if not holds)
        added = self.bits(change.target for change in changes if change.kind == "add")
        deleted = self.bits(change.target for change in changes if change.kind == "delete")
        return _Masks(needed | barred, -1 if needed & barred else needed, added | deleted, added)

    @cached_property
    def price(self) -> float:  # type: ignore[override]
        return 1 + self._heuristic_price if self._grounding else super().price

    def actions(self, state: int) -> Sequence[bytes]:
        if "_grounding" not in vars(self) or not self._grounding:  # not worth making for this alone
            return super().actions(state)
        relaxation, actions = self._grounding
        listed = map(actions.__getitem__, dict.fromkeys(relaxation.applicable(state)))
        return [action for action in listed if self.is_legal(state, action)]

    def is_legal(self, state: int, action: bytes) -> bool:
        masks = self._masks(action)
        return state & masks.tested == masks.needed

    def successor(self, state: int, action: bytes) -> int:
        masks = self._masks(action)
        return (state | masks.touched) ^ masks.touched | masks.added

    def stand_in(self, state: int, action: bytes, dropped: bytes) -> bytes | None:
        """Tries each object of the dropped action in each place of this one, under any name."""
        args, added = unpacked(action).args, self._masks(action).added
        adds = (each.target for each in self.dynamics.fixed_changes(action) if each.kind == "add")
        own = {arg for fact in adds for arg in unpacked(fact).args}
        names = [name for name, arity in self._tests if arity == len(args)]
        places = [place for place, arg in enumerate(args) if arg not in own]
        for name, place, other in product(names, places, unpacked(dropped).args):
            changed = pack_fact(Term(name, (*args[:place], other, *args[place + 1 :])))
            fits = self._masks(changed).added == added and self.is_legal(state, changed)
            if fits and super().is_legal(state, changed):
                return changed
        return None

    def _achieved(self, start: int, plan: Sequence[bytes]) -> list[int]:
        return [self._masks(action).added for action in plan]


_Tests = dict[Predicate, tuple[list[Var], list[tuple[Term, bool]]]]
"""For each action, its parameters and the literals of its precondition that can change."""


@lru_cache(maxsize=16)
def _strips_tests(domain: Domain) -> _Tests | None:
    tests: _Tests = {}
    for schema in domain.schemas.values():
        if any(e.context != Context() and e.kind in ("add", "delete") for e in schema.effects):
            return None
        literals = []
        for goal in schema.precondition:
            if not domain.changing.isdisjoint(predicate for predicate, _ in called(goal)):
                literal = as_literal(goal)
                if not literal or literal[0].predicate in domain.derived:
                    return None
                if not set(schema.parameters).issuperset(variables(goal)):
                    return None
                literals.append(literal)
        tests[schema.action.predicate] = schema.parameters, literals
    return tests


def space_of(dynamics: Dynamics, problem: Problem) -> ProblemSpace:
    tests = _strips_tests(dynamics.domain)
    return StripsSpace(dynamics, problem, tests) if tests else ProblemSpace(dynamics, problem)
