"""Legal actions, successors and the goal test, as queries to the logic engine."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, overload

from rrl.environments.pddl.domain import CONSTANT_COST, Domain
from rrl.environments.pddl.formulas import ordered
from rrl.environments.pddl.problem import Problem
from rrl.errors import InputError
from rrl.logic.engine import Engine, Query
from rrl.logic.facts import as_term, pack_fact, split, unpack
from rrl.logic.parser import parse_program
from rrl.logic.rules import Rules
from rrl.logic.terms import Term, substitute

_CACHED_ACTIONS = 20_000


class State(NamedTuple):
    problem: Problem
    atoms: frozenset[bytes]  # the facts that actions can change
    facts: bytes  # the same, packed in order
    solved: bool


@lru_cache(maxsize=_CACHED_ACTIONS)
def _action(packed: bytes) -> Term:
    return unpack(packed)[0]


class Actions(Sequence[Term]):
    """Packed actions, schema by schema. Only those asked for are unpacked: a state may have
    hundreds of thousands."""

    def __init__(self, blocks: Sequence[bytes] = (), widths: Sequence[int] = ()) -> None:
        self.packed = b"".join(blocks)
        self._blocks = [pair for pair in zip(blocks, widths, strict=True) if pair[0]]
        self._count = sum([len(block) // width for block, width in self._blocks])

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Term]:
        return map(_action, split(self.packed))

    @overload
    def __getitem__(self, place: int) -> Term: ...
    @overload
    def __getitem__(self, place: slice) -> list[Term]: ...
    def __getitem__(self, place: int | slice) -> Term | list[Term]:
        if isinstance(place, slice):
            return list(self)[place]
        place = range(self._count)[place]
        for block, width in self._blocks:
            if place * width < len(block):
                break
            place -= len(block) // width
        return _action(block[place * width : (place + 1) * width])

    def index(self, value: Any, start: int = 0, stop: int | None = None) -> int:
        return list(split(self.packed)).index(pack_fact(value), start, stop or self._count)

    def __contains__(self, value: Any) -> bool:
        return pack_fact(value) in split(self.packed)


class _Changes(NamedTuple):
    """What a ground action always does, and the queries for what depends on the state."""

    added: frozenset[bytes]
    deleted: frozenset[bytes]
    queries: list[Query]
    adding: list[bool]


class Dynamics:
    def __init__(self, domain: Domain) -> None:
        self.domain = domain
        rules = parse_program(domain.rules, f"the derived predicates of {domain.file}")
        self._engine = Engine(Rules(rules))
        self._schemas = {schema.action.predicate: schema for schema in domain.schemas.values()}
        self._preconditions = [
            self._engine.compile(schema.precondition, output=schema.action)
            for schema in self._schemas.values()
        ]
        self._widths = [8 * (1 + len(schema.parameters)) for schema in self._schemas.values()]
        self._effects = {
            predicate: [
                self._engine.compile(ordered(effect.conditions), schema.parameters, effect.atom)
                for effect in schema.effects
            ]
            for predicate, schema in self._schemas.items()
        }
        self._goals: dict[Problem, Query] = {}
        self._changes = lru_cache(maxsize=_CACHED_ACTIONS)(self._ground)

    def start(self, problem: Problem) -> State:
        return self._state(problem, problem.start)

    def legal(self, state: State) -> Actions:
        blocks = self._engine.answers(self._preconditions, state.facts, state.problem.static)
        return Actions(blocks, self._widths)

    def successor(self, state: State, action: Any) -> State:
        """The state after a legal action. What it both adds and deletes holds."""
        added, deleted, queries, adding = self._changes(action)
        if queries:
            for adds, found in zip(adding, self._answers(queries, state, action), strict=True):
                if adds:
                    added = added.union(split(found))
                else:
                    deleted = deleted.union(split(found))
        return self._state(state.problem, state.atoms - deleted | added)

    def cost(self, state: State, action: Term) -> float:
        problem = state.problem
        if not problem.has_costs:
            return 1
        predicate = action.predicate
        effects = zip(self._schemas[predicate].effects, self._effects[predicate], strict=True)
        queries = [query for effect, query in effects if effect.kind == "cost"]
        total = 0.0
        for found in self._answers(queries, state, action):
            for amount in dict.fromkeys(unpack(found)):
                if amount.name == CONSTANT_COST:
                    total += float(str(amount.args[0]))
                elif amount in problem.function_values:
                    total += problem.function_values[amount]
                else:
                    raise InputError(f"{problem.name} gives no value to the cost {amount}")
        return total

    def _answers(self, queries: list[Query], state: State, action: Any) -> list[bytes]:
        return self._engine.answers(queries, state.facts, state.problem.static, pack_fact(action))

    def _ground(self, action: Any) -> _Changes:
        term = as_term(action)
        schema = self._schemas[term.predicate]
        bindings = dict(zip(schema.parameters, term.args, strict=True))
        always: dict[str, set[bytes]] = {"add": set(), "delete": set(), "cost": set()}
        queries, adding = [], []
        for effect, query in zip(schema.effects, self._effects[term.predicate], strict=True):
            if not effect.conditions:
                always[effect.kind].add(pack_fact(substitute(effect.atom, bindings)))
            elif effect.kind != "cost":
                queries.append(query)
                adding.append(effect.kind == "add")
        return _Changes(frozenset(always["add"]), frozenset(always["delete"]), queries, adding)

    def _state(self, problem: Problem, atoms: frozenset[bytes]) -> State:
        facts = problem.packed(atoms)
        solved = problem.wanted <= atoms and problem.unwanted.isdisjoint(atoms)
        if solved and problem.other_goals:
            if problem not in self._goals:
                self._goals[problem] = self._engine.compile(problem.other_goals)
            solved = any(self._engine.answers([self._goals[problem]], facts, problem.static))
        return State(problem, atoms, facts, solved)
