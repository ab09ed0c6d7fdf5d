"""Collects the rules and modes of a derived bias, and tries definitions out on sample states."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rrl.errors import InputError
from rrl.features.relations import Extension, Relation, letters
from rrl.features.signatures import placeholders
from rrl.logic.engine import Engine
from rrl.logic.facts import Situation, constant_of
from rrl.logic.goals import Lookup
from rrl.logic.parser import Clause, parse_program
from rrl.logic.rules import Rules
from rrl.logic.syntax import called
from rrl.logic.terms import Predicate, Term, Value, show_predicate, write

_SOURCE = "the derived bias"


class Names:
    """Hands out predicate names that are neither taken nor built into the logic."""

    def __init__(self, taken: Iterable[Predicate] = ()) -> None:
        self._taken = set(taken)

    def copy(self) -> Names:
        return Names(self._taken)

    def fresh(self, name: str, arity: int) -> str:
        while (name, arity) in self._taken or _is_built_in(Term(name, placeholders(arity))):
            name += "_"
        self._taken.add((name, arity))
        return name


def _is_built_in(literal: Term) -> bool:
    try:
        goals = Rules([]).unfold(literal, (), "")
    except InputError:
        return True
    return [type(goal) for goal in goals] != [Lookup]


class _Definition(NamedTuple):
    lines: list[str]
    clauses: list[Clause]


class BiasWriter:
    def __init__(self, names: Names, states: Sequence[Situation], rules: str) -> None:
        self._names, self._states, self._given = names, states, rules
        self._given_clauses = parse_program(rules, _SOURCE)
        self._definitions: dict[Predicate, _Definition] = {}
        self._declarations: list[str] = []
        self._modes: dict[str, None] = {}
        self._used: set[Predicate] = set()
        self._rows: dict[Term, Extension] = {}

    def name(self, name: str, types: tuple[str, ...], size: int = 1) -> Relation:
        """A new predicate, to be defined next."""
        name = re.sub(r"\W", "_", name)  # so that it reads without quotes
        return Relation.of(self._names.fresh(name, len(types)), types, size)

    def define(
        self, head: Relation, *bodies: str, meaning: str = "", tabled: bool = False
    ) -> Relation:
        """The bodies call its arguments A, B and so on."""
        rules = (f"{head.literal} :- {body}." for body in bodies)
        return self.define_by(head, *self.heading(head, meaning, tabled), *rules)

    @staticmethod
    def heading(head: Relation, meaning: str, tabled: bool) -> list[str]:
        lines = [f"% {head.literal}: {' '.join(meaning.split())}"] * bool(meaning)
        return lines + [f":- table {show_predicate(head.literal.predicate)}."] * tabled

    def define_by(self, head: Relation, *lines: str) -> Relation:
        clauses = parse_program("\n".join(lines), _SOURCE)
        self._definitions[head.literal.predicate] = _Definition(list(lines), clauses)
        return head

    def distances(self, head: Relation, start: str, step: str, length: str = "1") -> Relation:
        """A table whose last argument adds up steps. `start` says where that is 0, and `step` leads
        back to A, B… from A0, B0…, which is one step nearer."""
        count = len(head.types) - 1
        own, nearer = letters(count), letters(count, "0")
        return self.define_by(
            head,
            f":- table {head(*'_' * count, 'min')}.",
            f"{head(*own, '0')} :- {start}.",
            f"{head(*own, 'N')} :- {head(*nearer, 'M')}, {step}, N is M + {length}.",
        )

    def positive(self, cost: Relation) -> Relation:
        """If some steps are free, each gets a small toll, or a cheapest way could be a circle."""
        amounts = {float(str(row[-1])) for state in self.rows(cost)[0] for row in state}
        if 0 not in amounts:
            return cost
        toll = 10.0 ** (math.floor(math.log10(min(amounts - {0}))) - 2)
        head = self.name(f"{cost.name}_with_toll", cost.types)._replace(name=cost.name)
        *keys, total = letters(len(cost.types))
        return self.define(head, f"{cost(*keys, 'Cost')}, {total} is Cost + {write(toll)}")

    def rows(self, *relations: Relation) -> list[Extension]:
        """What each holds in the sample states. It is quicker to ask for many at once."""
        new = {it.literal: it for it in relations if it.literal not in self._rows}
        if new:
            self._rows.update(zip(new, self.rows_in(self._states, *new.values()), strict=True))
        return [self._rows[relation.literal] for relation in relations]

    def rows_in(self, states: Sequence[Situation], *relations: Relation) -> list[Extension]:
        needed = self._needed(relation.literal.predicate for relation in relations)
        engine = Engine(Rules(self._given_clauses + [c for it in needed for c in it.clauses]))
        queries = [
            engine.compile(it.literal, output=Term("row", placeholders(len(it.types))))
            for it in relations
        ]
        found = [engine.answers(queries, state.facts, state.static) for state in states]
        return [
            tuple(_decoded(answers, len(relation.types)) for answers in by_state)
            for relation, by_state in zip(relations, zip(*found, strict=True), strict=True)
        ]

    def select(
        self, relations: Sequence[Relation], test: Callable[[Extension], bool]
    ) -> list[Relation]:
        """Those whose rows pass a test."""
        listed = zip(relations, self.rows(*relations), strict=True)
        return [relation for relation, rows in listed if test(rows)]

    def distinct(
        self, relations: Sequence[Relation], besides: Sequence[Relation] = ()
    ) -> list[Relation]:
        """Those that sometimes hold, and differ from each smaller one; the smallest first."""
        ordered = sorted(relations, key=lambda relation: relation.size)
        firsts: dict[Extension, Relation | None] = dict.fromkeys(self.rows(*besides))
        for relation, rows in zip(ordered, self.rows(*ordered), strict=True):
            if any(rows):
                firsts.setdefault(rows, relation)
        return [relation for relation in firsts.values() if relation]

    def declare(self, kind: str, literal: Term) -> None:
        self._declarations.append(f"{kind}({literal}).")

    def declare_type(self, relation: Relation) -> None:
        if relation.types:
            self.declare("type", Term(relation.literal.name, relation.types))

    def mode(self, template: str, *using: Relation) -> None:
        self._modes[f"rmode(({template}))." if ", " in template else f"rmode({template})."] = None
        self._used.update(relation.literal.predicate for relation in using)

    def offer(self, *relations: Relation) -> None:
        """Lets tests ask these of the variables in scope."""
        for relation in relations:
            self.declare_type(relation)
            self.mode(relation(*(f"+{it}" for it in letters(len(relation.types)))), relation)

    def _needed(self, predicates: Iterable[Predicate]) -> list[_Definition]:
        found, pending = set(), list(predicates)
        while pending:
            if (predicate := pending.pop()) in self._definitions and predicate not in found:
                found.add(predicate)
                rules = (clause.term for clause in self._definitions[predicate].clauses)
                bodies = (rule.args[1] for rule in rules if rule.predicate == (":-", 2))
                pending += (callee for body in bodies for callee, _ in called(body))
        return [it for predicate, it in self._definitions.items() if predicate in found]

    def text(self) -> str:
        rules = [line for definition in self._needed(self._used) for line in definition.lines]
        parts = self._given.splitlines(), rules, dict.fromkeys(self._declarations), self._modes
        return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


@lru_cache(maxsize=2**14)
def _decoded(answers: bytes, arity: int) -> frozenset[tuple[Value, ...]]:
    rows = np.frombuffer(answers, np.int64).reshape(-1, 1 + arity)[:, 1:].tolist()
    return frozenset(tuple(map(constant_of, row)) for row in rows)


def one_of(values: Iterable[Value]) -> str:
    """In a mode, each of these constants."""
    return f"#{write(Term('[]', tuple(values)))}"
