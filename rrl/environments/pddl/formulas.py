"""Translates PDDL's atoms and conditions into the goals that our engine solves."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from plado import pddl

from rrl.environments.pddl.syntax import EITHER
from rrl.environments.pddl.vocabulary import ROOT_TYPE, Vocabulary
from rrl.errors import InputError, did_you_mean
from rrl.logic.terms import Term, Value, Var, conjunction, variables

NOT = "\\+"


def negation(goal: Term) -> Term:
    return Term(NOT, (goal,))


def is_atom(goal: Term) -> bool:
    return goal.name not in (NOT, ",", ";", "=") and goal not in (Term("true"), Term("fail"))


def ordered(goals: Iterable[Term]) -> Term:
    """A conjunction with its atoms first, since a variable first seen in a negation is local."""
    return conjunction(sorted(goals, key=lambda goal: not is_atom(goal)))


@dataclass(frozen=True)
class Scope:
    """What the names in a formula stand for, and how an error in it is located."""

    vocabulary: Vocabulary
    objects: Mapping[str, list[str]]
    file: str
    part: str
    parameters: Mapping[str, Var] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)  # shared with the inner scopes
    atoms: list[Term] = field(default_factory=list)  # all that were read; shared too

    def error(self, problem: str, node: Any = None) -> InputError:
        line = getattr(getattr(node, "name", None), "line", None)
        return InputError(f"{self.file}, {f'line {line}' if line else self.part}: {problem}")

    def declare(self, parameters: Iterable[Any]) -> tuple[Scope, tuple[Var, ...], list[Term]]:
        """The inner scope, its new variables, and goals that range them over their types."""
        new: dict[str, Var] = {}
        typing = []
        for parameter in parameters:
            if parameter.name in new:
                raise self.error(f"{parameter.name} is declared twice")
            name = re.sub(r"\W", "_", parameter.name[1:].capitalize(), flags=re.ASCII)
            while name in self.taken:
                name += "_"
            self.taken.add(name)
            variable = new[parameter.name] = Var(name)
            types = self.vocabulary.alternatives(parameter.type_name, f"{self.file}, {self.part}")
            tests = [Term(self.vocabulary.type_symbols[each], (variable,)) for each in types]
            if len(tests) > 1:
                anything = Term(self.vocabulary.type_symbols[ROOT_TYPE], (variable,))
                tests = [anything, Term(";", tuple(tests))]
            typing += tests
        return replace(self, parameters={**self.parameters, **new}), tuple(new.values()), typing

    def atom(self, node: Any) -> Term:
        if node.name == "=":
            return Term("=", tuple(self._argument(argument, node) for argument in node.arguments))
        args = self._arguments(node, self.vocabulary.predicates, "predicate")
        self.atoms.append(Term(self.vocabulary.symbols[node.name], args))
        return self.atoms[-1]

    def function(self, node: Any) -> Term:
        return Term(str(node.name), self._arguments(node, self.vocabulary.functions, "function"))

    def number(self, node: Any) -> float:
        if not re.fullmatch(r"-?\d{0,99}\.?\d{1,99}(e-?\d\d?)?", node.value_str):
            raise self.error(f"cannot read the number {node.value_str[:40]}")
        return float(node.value_str)

    def _arguments(
        self, node: Any, signatures: Mapping[str, tuple[str, ...]], kind: str
    ) -> tuple[Value, ...]:
        if node.name not in signatures:
            hint = did_you_mean(node.name, signatures)
            raise self.error(f"the {kind} {node.name} is not declared; {hint}", node)
        types = signatures[node.name]
        if len(types) != len(node.arguments):
            raise self.error(
                f"{node.name} has arity {len(types)}, but is given {len(node.arguments)}", node
            )
        args = tuple([self._argument(argument, node) for argument in node.arguments])
        for arg, wanted in zip(args, types, strict=True):
            if isinstance(arg, str) and set(wanted.split(EITHER)).isdisjoint(self.objects[arg]):
                own = self.objects[arg][0]
                raise self.error(f"{arg} has type {own}, where {node.name} takes {wanted}", node)
        return args

    def _argument(self, argument: Any, node: Any) -> Value:
        name: str = argument.name
        if name in self.parameters:
            return self.parameters[name]
        if name not in self.objects:
            kind = "variable" if name.startswith("?") else "object"
            raise self.error(f"the {kind} {name} is not declared", node)
        return name

    def condition(self, node: Any, holds: bool = True) -> list[Term]:
        """The conjuncts that say that a formula holds, or that it does not."""
        if node is None or isinstance(node, pddl.Truth):
            return [] if holds else [Term("fail")]
        if isinstance(node, pddl.Atom):
            atom = self.atom(node)
            return [atom if holds else negation(atom)]
        if isinstance(node, pddl.Negation):
            return self.condition(node.sub_formula, not holds)
        if isinstance(node, pddl.Conjunction | pddl.Disjunction):
            parts = [self.condition(part, holds) for part in node.sub_formulas]
            if isinstance(node, pddl.Conjunction) == holds or len(parts) == 1:
                return [goal for part in parts for goal in part]
            return [Term(";", tuple(map(ordered, parts))) if parts else Term("fail")]
        if isinstance(node, pddl.Exists | pddl.Forall):
            inner, _, typing = self.declare(node.parameters)
            exists = isinstance(node, pddl.Exists)
            witness = inner.condition(node.sub_formula, exists) + typing
            return witness if exists == holds else [negation(ordered(witness))]
        raise self.error("numeric fluents are not supported, except as action costs")


def without_repeats(goals: list[Term], parameters: tuple[Var, ...]) -> Term:
    """A conjunction that has one solution for each value of the parameters that satisfies it.

    Choices and further variables would give more, so they are checked under a double negation.
    """
    plain = [g for g in goals if is_atom(g) and set(parameters).issuperset(variables(g))]
    rest = [goal for goal in goals if goal not in plain]
    if any(goal.name == ";" or is_atom(goal) for goal in rest):
        rest = [negation(negation(ordered(rest)))]
    return conjunction(plain + rest)
