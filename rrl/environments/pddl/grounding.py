"""Grounds a problem's relaxation: the operators that can be reached if nothing is ever deleted."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rrl.compilation import Ints
from rrl.environments.pddl.domain import Domain, Schema
from rrl.environments.pddl.formulas import is_atom, negation, ordered
from rrl.environments.pddl.problem import Problem
from rrl.errors import InputError
from rrl.logic.engine import Engine
from rrl.logic.facts import constant_word, predicate_word, split
from rrl.logic.rules import Rules
from rrl.logic.syntax import called
from rrl.logic.terms import Term, Var, variables
from rrl.search.relaxation import Links, Relaxation

MAX_OPERATORS = 1_500_000


class Numbering(dict[bytes, int]):
    """Numbers packed facts in the order in which they are first asked for."""

    def __missing__(self, fact: bytes) -> int:
        number = self[fact] = len(self)
        return number

    def of_rows(self, rows: Ints) -> Ints:
        """Rows are sorted only to find the equal ones: the order of their words means nothing."""
        packed = np.ascontiguousarray(rows).view(f"V{8 * rows.shape[1]}").ravel()
        distinct, first, places = np.unique(packed, return_index=True, return_inverse=True)
        numbers, order = np.empty(len(distinct), np.int64), np.argsort(first)
        numbers[order] = list(map(self.__getitem__, distinct[order].tolist()))
        return numbers[places]


class Grounding(NamedTuple):
    relaxation: Relaxation
    actions: list[bytes]  # by their numbers in the relaxation


class _Operator:
    """The adds of a schema that share their conditions. A condition that is not a fact counts as
    true unless it is static, so whatever can really be done can be done here."""

    def __init__(
        self, domain: Domain, schema: Schema, conditions: tuple[Term, ...], engine: Engine
    ) -> None:
        goals = [*schema.precondition, *conditions]
        static = [goal for goal in goals if domain.changing.isdisjoint(p for p, _ in called(goal))]
        self.needs = [goal for goal in goals if is_atom(goal) and goal.predicate in domain.fluents]
        self.adds = [
            effect.atom
            for effect in schema.effects
            if effect.kind == "add" and effect.context.conditions == conditions
        ]
        self.action = schema.action
        body = self.needs + static
        self.variables = variables(schema.action, *self.needs, *self.adds)
        self.listing = engine.compile(ordered(body), output=Term("row", tuple(self.variables)))
        self.news = [
            engine.compile(ordered([*body, negation(atom)]), output=atom) for atom in self.adds
        ]

    def instances(self, atom: Term, rows: Ints) -> Ints:
        """The packed atom for each row of the listing."""
        packed = np.full((len(rows), 1 + len(atom.args)), predicate_word(atom.predicate))
        for place, arg in enumerate(atom.args, 1):
            if isinstance(arg, Var):
                packed[:, place] = rows[:, 1 + self.variables.index(arg)]
            else:
                packed[:, place] = constant_word(arg)
        return packed


@lru_cache(maxsize=4)
def _operators(domain: Domain) -> tuple[Engine, list[_Operator]]:
    engine = Engine(Rules([]))
    return engine, [
        _Operator(domain, schema, conditions, engine)
        for schema in domain.schemas.values()
        for conditions in dict.fromkeys(_conditions(schema))
    ]


def _conditions(schema: Schema) -> Iterator[tuple[Term, ...]]:
    yield ()
    yield from (each.context.conditions for each in schema.effects if each.kind == "add")


def ground(domain: Domain, problem: Problem, facts: Numbering) -> Grounding | None:
    """None if the problem is too large for it."""
    engine, operators = _operators(domain)
    news = [query for operator in operators for query in operator.news]
    reached = problem.packed(problem.start)
    try:
        while new := b"".join(engine.answers(news, reached, problem.static)):
            if len(new) > 32 * MAX_OPERATORS:
                return None
            reached += b"".join(dict.fromkeys(split(new)))
        listings = engine.answers([each.listing for each in operators], reached, problem.static)
    except InputError:  # the engine's own limits
        return None
    tables = [
        np.frombuffer(listing, np.int64).reshape(-1, 1 + len(operator.variables))
        for operator, listing in zip(operators, listings, strict=True)
    ]
    if sum(map(len, tables)) > MAX_OPERATORS:
        return None
    actions, owners, first = Numbering(), [], 0
    needs, adds = [np.zeros((2, 0), np.int64)], [np.zeros((2, 0), np.int64)]
    for operator, rows in zip(operators, tables, strict=True):
        numbers, first = np.arange(first, first + len(rows)), first + len(rows)
        owners.append(actions.of_rows(operator.instances(operator.action, rows)))
        for links, atoms in ((needs, operator.needs), (adds, operator.adds)):
            links += [
                np.stack([numbers, facts.of_rows(operator.instances(a, rows))]) for a in atoms
            ]
    goals = np.array([facts[fact] for fact in split(problem.packed(problem.wanted))], np.int64)
    needed, added = (Links(*np.concatenate(links, axis=1)) for links in (needs, adds))
    relaxation = Relaxation(len(facts), np.concatenate(owners), needed, added, goals)
    return Grounding(relaxation, list(actions))
