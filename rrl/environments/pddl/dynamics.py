"""Legal actions, successors and the goal test, as queries to the logic engine."""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property, lru_cache
from random import Random
from typing import Any, NamedTuple

from rrl.environments.pddl.actions import CACHED_ACTIONS, Actions, unpacked
from rrl.environments.pddl.domain import Chance, Domain, Effect, Schema
from rrl.environments.pddl.formulas import negation, without_repeats
from rrl.environments.pddl.problem import Problem
from rrl.logic.engine import Engine, Query
from rrl.logic.facts import pack_fact, split
from rrl.logic.parser import parse_program
from rrl.logic.rules import Rules
from rrl.logic.terms import Term, substitute

MAX_OUTCOMES = 128  # of an action with more, this many are drawn to stand for them all
LEFT_OUT = "left out"  # no PDDL name has a space


class State(NamedTuple):
    problem: Problem
    atoms: frozenset[bytes]  # the facts that actions can change
    facts: bytes  # the same, packed in order
    solved: bool


class Change(NamedTuple):
    """A ground effect."""

    kind: str
    target: Any  # a packed fact, or an amount
    chances: tuple[Chance, ...]


_Edits = tuple[set[bytes], set[bytes]]
"""The facts added, and those deleted."""


class _Compiled:
    """A schema's queries. Its effects are grouped by their conditions, those with none first."""

    def __init__(self, schema: Schema, engine: Engine) -> None:
        self.schema, self.parameters = schema, schema.parameters
        body = without_repeats(schema.precondition, self.parameters)
        self.listing = engine.compile(body, output=schema.action)
        self.check = engine.compile(body, self.parameters)
        groups: dict[Any, list[Effect]] = {((), ()): []}
        for effect in schema.effects:
            groups.setdefault(effect.context[:2], []).append(effect)
        self.groups = list(groups.values())
        self.conditions = [
            engine.compile(
                without_repeats(conditions, [*self.parameters, *ranged]),
                self.parameters,
                Term("instance", ranged),
            )
            for conditions, ranged in list(groups)[1:]
        ]


class Dynamics:
    """Actions are packed facts here."""

    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        rules = parse_program(domain.rules, f"the derived predicates of {domain.file}")
        self._engine = Engine(Rules(rules))
        self._compiled = {
            schema.action.predicate: _Compiled(schema, self._engine)
            for schema in domain.schemas.values()
        }
        self._listings = [each.listing for each in self._compiled.values()]
        self._widths = [8 * (1 + arity) for _, arity in self._compiled]
        self._goals: dict[Problem, Query] = {}
        self._fixed_edits = lru_cache(maxsize=CACHED_ACTIONS)(self._unconditional_edits)
        self._instance = lru_cache(maxsize=5 * CACHED_ACTIONS)(self._instantiate)

    def start(self, problem: Problem) -> State:
        return self.state(problem, problem.start)

    def state(self, problem: Problem, atoms: frozenset[bytes]) -> State:
        facts = problem.packed(atoms)
        solved = problem.wanted <= atoms and problem.unwanted.isdisjoint(atoms)
        if solved and problem.other_goals:
            if problem not in self._goals:
                self._goals[problem] = self._engine.compile(problem.other_goals)
            solved = any(self._engine.answers([self._goals[problem]], facts, problem.static))
        return State(problem, atoms, facts, solved)

    def legal(self, state: State, left_out: Iterable[str] = ()) -> Actions:
        """Those that name none of the objects left out."""
        marks = b"".join([pack_fact((LEFT_OUT, name)) for name in left_out])
        queries = self._sparing_listings if marks else self._listings
        blocks = self._engine.answers(queries, state.facts + marks, state.problem.static)
        return Actions(blocks, self._widths)

    def has_more_actions(self, state: State, than: int) -> bool:
        """Roughly: each counts as one of the kind with the most arguments."""
        words = than * max(self._widths) // 8
        return not self._engine.answers_fit(
            self._listings, state.facts, state.problem.static, words
        )

    @cached_property
    def _sparing_listings(self) -> list[Query]:
        queries = []
        for schema in self.domain.schemas.values():
            kept = [negation(Term(LEFT_OUT, (each,))) for each in schema.parameters]
            body = Term(",", (without_repeats(schema.precondition, schema.parameters), *kept))
            queries.append(self._engine.compile(body, output=schema.action))
        return queries

    def is_legal(self, state: State, action: bytes) -> bool:
        compiled = self._compiled.get(unpacked(action).predicate)
        return compiled is not None and any(self._answers([compiled.check], state, action))

    def successor(self, state: State, action: bytes) -> State:
        """The state after a legal action that is not random."""
        return self.state(state.problem, self.atoms_after(state, action))

    def atoms_after(self, state: State, action: bytes) -> frozenset[bytes]:
        return _edited(state, self._fixed_edits(action) or _edits(self.changes(state, action)))

    def sample(self, state: State, action: bytes, rng: Random) -> tuple[State, float]:
        """The state after a legal action, and the reward of its effects."""
        if not (self.domain.is_probabilistic or state.problem.pays_rewards):
            return self.successor(state, action), 0.0
        changes = _happening(self.changes(state, action), defaultdict(rng.random))
        reward = _total("reward", changes, state.problem) if state.problem.pays_rewards else 0.0
        return self._after(state, _edits(changes)), reward

    def outcomes(self, state: State, action: bytes) -> dict[State, float]:
        """Each state that a legal action may lead to, with its probability."""
        changes = [c for c in self.changes(state, action) if c.kind in ("add", "delete")]
        outcomes: dict[State, float] = defaultdict(float)
        for draws, probability in _distinct_draws(changes):
            outcomes[self._after(state, _edits(_happening(changes, draws)))] += probability
        return outcomes

    def cost(self, state: State, action: bytes) -> float:
        problem = state.problem
        return _total("cost", self.changes(state, action), problem) if problem.has_costs else 1

    def changes(self, state: State, action: bytes) -> list[Change]:
        """The ground effects whose conditions hold."""
        changes = self.fixed_changes(action)
        if conditions := self._compiled[unpacked(action).predicate].conditions:
            changes = list(changes)
            for group, instances in enumerate(self._answers(conditions, state, action), 1):
                for instance in split(instances):
                    changes += self._instance(action, group, instance)
        return changes

    def fixed_changes(self, action: bytes) -> list[Change]:
        """The ground effects that have no conditions."""
        return self._instance(action, 0, b"")

    def _instantiate(self, action: bytes, group: int, instance: bytes) -> list[Change]:
        term = unpacked(action)
        compiled = self._compiled[term.predicate]
        values = term.args + (unpacked(instance).args if instance else ())
        changes = []
        for kind, atom, context in compiled.groups[group]:
            bindings = dict(zip([*compiled.parameters, *context.variables], values, strict=True))
            ground = substitute(atom, bindings)
            chances = [
                each._replace(draw=substitute(each.draw, bindings)) for each in context.chances
            ]
            target = pack_fact(ground) if kind in ("add", "delete") else ground
            changes.append(Change(kind, target, tuple(chances)))
        return changes

    def _answers(self, queries: list[Query], state: State, action: bytes) -> list[bytes]:
        return self._engine.answers(queries, state.facts, state.problem.static, action)

    def _after(self, state: State, edits: _Edits) -> State:
        return self.state(state.problem, _edited(state, edits))

    def _unconditional_edits(self, action: bytes) -> _Edits | None:
        """None if they depend on the state."""
        compiled = self._compiled[unpacked(action).predicate]
        return None if compiled.conditions else _edits(self.fixed_changes(action))


def _edited(state: State, edits: _Edits) -> frozenset[bytes]:
    """What an action both adds and deletes holds."""
    added, deleted = edits
    return state.atoms - deleted | added


def _edits(changes: list[Change]) -> _Edits:
    added = {change.target for change in changes if change.kind == "add"}
    return added, {change.target for change in changes if change.kind == "delete"}


def _total(kind: str, changes: list[Change], problem: Problem) -> float:
    return math.fsum(problem.value(change.target) for change in changes if change.kind == kind)


def _happening(changes: list[Change], draws: dict[Term, float]) -> list[Change]:
    return [
        change
        for change in changes
        if all(low <= draws[draw] < high for draw, low, high in change.chances)
    ]


def _distinct_draws(changes: list[Change]) -> list[tuple[dict[Term, float], float]]:
    """A value of the draws for each combination of their ranges, with its probability."""
    cuts: dict[Term, set[float]] = defaultdict(lambda: {0.0, 1.0})
    for draw, low, high in (chance for change in changes for chance in change.chances):
        cuts[draw] |= {min(low, 1.0), min(high, 1.0)}
    ranges = [list(itertools.pairwise(sorted(each))) for each in cuts.values()]
    if math.prod(map(len, ranges)) > MAX_OUTCOMES:
        rng = Random(0)
        return [
            ({draw: rng.random() for draw in cuts}, 1 / MAX_OUTCOMES) for _ in range(MAX_OUTCOMES)
        ]
    return [
        (
            {draw: low for draw, (low, _) in zip(cuts, chosen, strict=True)},
            math.prod(high - low for low, high in chosen),
        )
        for chosen in itertools.product(*ranges)
    ]
