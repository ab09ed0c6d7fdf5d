"""Tilde's refinement operator: the tests that a bias allows at some place in a tree."""

import copy
import itertools
import math
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rrl.errors import InputError
from rrl.logic.bias import Bias, literals
from rrl.logic.goals import linked
from rrl.logic.modes import NEW, OLD, Mode, is_marked
from rrl.logic.syntax import COUNT, NEGATIONS, as_goal
from rrl.logic.terms import (
    Term,
    Value,
    Var,
    conjunction,
    is_anonymous,
    substitute,
    variables,
)

MAX_CANDIDATES = 100_000  # at one node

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
        self.introduced: tuple[Var, ...] = ()
        self.types = _exported(bias, conjunction([action, *bias.roots]))
        self.open_modes = tuple(n for n, mode in enumerate(bias.modes) if mode.limit != 0)
        self._modes_used: tuple[int, ...] = ()
        self._links: tuple[frozenset[Var], ...] = ()  # each test's introduced variables

    def extend(self, test: Test) -> Scope:
        """The scope of the yes-branch, where the test's variables have names of their own."""
        fresh = (v for n in itertools.count(1) if (v := Var(f"V{n}")) not in self.types)
        exported = _exported(self.bias, test.goal)
        new = (variable for variable in exported if variable not in self.types)
        names: dict[Var, Var] = dict(zip(new, fresh, strict=False))
        below = copy.copy(self)
        below.types = self.types | {name: exported[variable] for variable, name in names.items()}
        below.introduced += tuple(names.values())
        goal = substitute(test.goal, {**self._local_names(test.goal, names), **names})
        below.path += (goal,)
        below._links += (frozenset(variables(goal)).intersection(below.introduced),)
        below._modes_used += (test.mode,)
        if test.mode in self.open_modes:
            uses = below._modes_used.count(test.mode)
            if uses == self.bias.modes[test.mode].limit:
                below.open_modes = tuple(n for n in self.open_modes if n != test.mode)
        return below

    def _local_names(self, goal: Term, exported: Mapping[Var, Var]) -> dict[Var, Var]:
        """What stays local to a test must not meet its namesake in another."""
        local = (v for v in variables(goal) if v not in self.types and v not in exported)
        depth = len(self.path)
        return {
            variable: Var(f"_#{depth}.{n}" if is_anonymous(variable) else f"L{depth + 1}_{n + 1}")
            for n, variable in enumerate(local)
        }

    def path_to(self, used: Sequence[Var]) -> list[Term]:
        """The tests that bear on these variables. The rest of the path holds whatever they are."""
        places = [place for place, links in enumerate(self._links) if links]
        parts = linked([self._links[place] for place in places])
        bearing = (p for p in parts if any(self._links[places[at]].intersection(used) for at in p))
        return [self.path[places[at]] for part in bearing for at in part]

    @property
    def signature(self) -> Hashable:
        """All that the candidates depend on: the typed variables, and the modes still open."""
        return self.action, tuple(self.types.items()), self.open_modes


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
    found: dict[Term, Test] = {}
    level: Iterable[Test] = (
        Test(goal, number)
        for number in scope.open_modes
        for goal in _instances(bias, bias.modes[number], scope.types, {})
    )
    for _ in range(1 + bias.max_lookahead):
        new = []
        for test in level:
            if found.setdefault(test.goal, test) is test:
                new.append(test)
            if len(found) > MAX_CANDIDATES:
                raise InputError(_too_many(bias.modes[test.mode].where))
        level = (longer for test in new for longer in _looking_ahead(scope, test))
    return list(found.values())


def _too_many(where: str) -> str:
    return (
        f"{where}: more than the limit of {MAX_CANDIDATES:,} candidate tests at one node; "
        "add types, or bound modes as in rmode(2: ...)"
    )


def _looking_ahead(scope: Scope, test: Test) -> Iterator[Test]:
    bias, before = scope.bias, literals(test.goal)
    for pattern, mode in bias.lookaheads:
        bindings = _match(pattern, before[-1])
        if bindings is None:
            continue
        types = _exported(bias, test.goal) | scope.types
        numbers = (int(v.name.lstrip("_#")) for v in variables(test.goal) if v not in scope.types)
        for goal in _instances(bias, mode, types, bindings, max(numbers, default=0)):
            if goal not in before:
                yield Test(conjunction([*before, *literals(goal)]), test.mode)


def _match(pattern: Term, literal: Term) -> dict[Var, Value] | None:
    if pattern.predicate != literal.predicate:
        return None
    bindings: dict[Var, Value] = {}
    for part, arg in zip(pattern.args, literal.args, strict=True):
        if (bindings.setdefault(part, arg) if isinstance(part, Var) else part) != arg:
            return None
    return bindings


def _instances(
    bias: Bias, mode: Mode, types: Types, given: Mapping[Var, Value], taken: int = 0
) -> Iterator[Term]:
    """The goals that fit a mode, with new variables numbered from after `taken`. Two variables of
    the mode never become the same one."""
    options: dict[Var, Sequence[Value]] = {}

    def fillers(slot: Var, sign: str, kind: str | None) -> list[Var]:
        new = Var(f"{'_#' if is_anonymous(slot) else '_'}{taken + len(options) + 1}")
        if sign == NEW:
            return [new]
        old = [variable for variable, own in types.items() if own is None or kind in (None, own)]
        return old if sign == OLD else [*old, new]

    def with_slots(value: Value, kind: str | None) -> Value:
        match value:
            case Term("#", (Term(_, constants),)):
                options[slot := Var(f"#{len(options)}")] = constants
                return slot
            case Term(sign, (Var() as slot,)) if is_marked(value):
                pass
            case Var():
                sign, slot = NEW, value
            case Term(name, args):
                kinds = (bias.type_of(value, place) for place in range(len(args)))
                return Term(name, tuple(map(with_slots, args, kinds, strict=True)))
            case _:
                return value
        if slot not in options and slot not in given:
            options[slot] = fillers(slot, sign, kind)
        return slot

    template = as_goal(with_slots(mode.template, None), mode.where)
    if math.prod(map(len, options.values())) > MAX_CANDIDATES:
        raise InputError(_too_many(mode.where))
    for choice in itertools.product(*options.values()):
        chosen = [value for value in choice if isinstance(value, Var)]
        if len(set(chosen)) == len(chosen):
            goal = substitute(template, {**given, **dict(zip(options, choice, strict=True))})
            if bias.is_well_typed(goal, types):
                yield goal
