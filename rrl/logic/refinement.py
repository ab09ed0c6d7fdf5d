"""Tilde's refinement operator: the tests that a bias allows at some place in a tree."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from rrl.errors import InputError
from rrl.logic.bias import Bias, Mode, is_marked, literals
from rrl.logic.goals import linked
from rrl.logic.rules import COUNT, NEGATIONS, as_goal
from rrl.logic.terms import (
    Term,
    Value,
    Var,
    conjunction,
    is_anonymous,
    substitute,
    variables,
)

MAX_CANDIDATES = 200_000  # at one node

Types = dict[Var, str | None]


class Test(NamedTuple):
    """A node's test. Variables that are not in scope are called `_1`, `_2`, … wherever it stands,
    so that one compiled form serves every node."""

    goal: Term
    mode: int = -1  # the rmode line that it comes from


class Scope:
    """A place in a tree: its action, and the tests that succeeded on the way down."""

    def __init__(self, bias: Bias, action: Term) -> None:
        self.bias, self.action = bias, action
        self.path: tuple[Term, ...] = ()
        self.modes_used: tuple[int, ...] = ()
        self.introduced: tuple[Var, ...] = ()
        self.types = _exported(bias, conjunction([action, *bias.roots]))

    def extend(self, test: Test) -> Scope:
        """The scope of the yes-branch, where the test's variables have names of their own."""
        fresh = (v for n in itertools.count(1) if (v := Var(f"V{n}")) not in self.types)
        exported = _exported(self.bias, test.goal)
        new = {variable: kind for variable, kind in exported.items() if variable not in self.types}
        names: dict[Var, Var] = dict(zip(new, fresh, strict=False))
        below = Scope(self.bias, self.action)
        below.types = self.types | {names[variable]: kind for variable, kind in new.items()}
        below.introduced = (*self.introduced, *names.values())
        below.modes_used = (*self.modes_used, test.mode)
        # What stays local to the test must not meet its namesake in another.
        local = (v for v in variables(test.goal) if v not in self.types and v not in names)
        depth = len(self.path)
        names |= {
            v: Var(f"_#{depth}.{n}" if is_anonymous(v) else f"L{depth + 1}_{n + 1}")
            for n, v in enumerate(local)
        }
        below.path = (*self.path, substitute(test.goal, names))
        return below

    @cached_property
    def _parts(self) -> list[tuple[frozenset[Var], list[Term]]]:
        uses = [frozenset(variables(goal)).intersection(self.introduced) for goal in self.path]
        return [
            (frozenset().union(*(uses[at] for at in part)), [self.path[at] for at in part])
            for part in linked(uses)
        ]

    def path_to(self, used: Sequence[Var]) -> list[Term]:
        """The tests that bear on these variables. The rest of the path holds whatever they are."""
        return [goal for own, goals in self._parts if not own.isdisjoint(used) for goal in goals]

    @cached_property
    def signature(self) -> tuple[tuple[tuple[Var, str | None], ...], tuple[int, ...]]:
        """All that the candidates depend on: the typed variables, and the modes still open."""
        open_modes = (
            number
            for number, mode in enumerate(self.bias.modes)
            if mode.limit is None or self.modes_used.count(number) < mode.limit
        )
        return tuple(self.types.items()), tuple(open_modes)


def _exported(bias: Bias, goal: Term) -> Types:
    """The variables that a goal can bind for later ones, with their types."""
    types: Types = {}
    for literal in literals(goal):
        if literal.predicate == COUNT:
            types.update(dict.fromkeys(variables(literal.args[2]), "number"))
        elif literal.predicate not in NEGATIONS and literal.name != ";":
            for place, arg in enumerate(literal.args):
                if isinstance(arg, Var) and not is_anonymous(arg) and types.get(arg) is None:
                    types[arg] = bias.type_of(literal, place)
    return types


def candidates(scope: Scope) -> list[Test]:
    """Every test that the bias allows in a scope; those without look-ahead come first."""
    bias = scope.bias
    level = [
        Test(goal, number)
        for number in scope.signature[1]
        for goal in _instances(bias, bias.modes[number], scope.types, {})
    ]
    found: dict[Term, Test] = {}
    for steps_left in range(bias.max_lookahead, -1, -1):
        level = [test for test in level if found.setdefault(test.goal, test) is test]
        longer = (more for test in level if steps_left for more in _looking_ahead(scope, test))
        level = list(itertools.islice(longer, MAX_CANDIDATES))
        if len(found) + len(level) >= MAX_CANDIDATES:
            raise InputError(_too_many("the bias"))
        if not level:
            break
    return list(found.values())


def _too_many(where: str) -> str:
    return (
        f"{where}: more than the limit of {MAX_CANDIDATES} candidate tests at one node; "
        "add types, or bound modes as in rmode(2: ...)"
    )


def _looking_ahead(scope: Scope, test: Test) -> Iterator[Test]:
    bias, before = scope.bias, literals(test.goal)
    for pattern, mode in bias.lookaheads:
        if pattern.predicate != before[-1].predicate:
            continue
        bindings: dict[Var, Value] = {}
        if all(
            (bindings.setdefault(part, arg) if isinstance(part, Var) else part) == arg
            for part, arg in zip(pattern.args, before[-1].args, strict=True)
        ):
            types = _exported(bias, test.goal) | scope.types
            own = (v.name.lstrip("_#") for v in variables(test.goal) if v not in scope.types)
            taken = max(map(int, own), default=0)
            for goal in _instances(bias, mode, types, bindings, taken):
                if goal not in before:
                    yield Test(conjunction([*before, *literals(goal)]), test.mode)


def _instances(
    bias: Bias, mode: Mode, types: Types, given: Mapping[Var, Value], taken: int = 0
) -> Iterator[Term]:
    """The goals that fit a mode. Two of its variables never become the same one."""
    options: dict[Var, list[Value]] = {}

    def open_slot(value: Value, kind: str | None) -> Value:
        if isinstance(value, Term) and not is_marked(value):
            slots = (open_slot(arg, bias.type_of(value, at)) for at, arg in enumerate(value.args))
            return Term(value.name, tuple(slots))
        sign, slot = (value.name, value.args[0]) if isinstance(value, Term) else ("-", value)
        if isinstance(slot, Term):
            options[constants := Var(f"#{len(options)}")] = list(slot.args)
            return constants
        if isinstance(slot, Var) and slot not in options and slot not in given:
            new = Var(f"{'_#' if is_anonymous(slot) else '_'}{taken + len(options) + 1}")
            old = [v for v, own in types.items() if own is None or kind in (None, own)]
            options[slot] = [*old * ("+" in sign), *[new] * ("-" in sign)]
        return slot

    template = as_goal(open_slot(mode.template, None), mode.where)
    if math.prod(map(len, options.values())) > MAX_CANDIDATES:
        raise InputError(_too_many(mode.where))
    for choice in itertools.product(*options.values()):
        chosen = [value for value in choice if isinstance(value, Var)]
        if len(set(chosen)) == len(chosen):
            yield substitute(template, {**given, **dict(zip(options, choice, strict=True))})
