"""Writes a query out, through the rules that are not tabled, as goals that the compiler knows."""

import itertools
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from rrl.errors import InputError
from rrl.logic.facts import ELEMENT, ELEMENT_AT
from rrl.logic.goals import (
    Choice,
    Comparison,
    Count,
    Element,
    Goal,
    Lookup,
    Negation,
    variables_of,
)
from rrl.logic.parser import UNREADABLE
from rrl.logic.syntax import (
    ARITHMETIC,
    CONDITION,
    COUNT,
    CUT,
    FOR_ALL,
    MEMBERSHIPS,
    NEGATIONS,
    NTH,
    ONCE,
    as_goal,
    is_list,
    literals,
)
from rrl.logic.terms import (
    COMPARISONS,
    Term,
    Value,
    Var,
    conjunction,
    replace,
    substitute,
    variables,
    write,
)

if TYPE_CHECKING:
    from rrl.logic.rules import Rule, Rules

MAX_UNFOLDED_GOALS = 50_000
MAX_RULE_DEPTH = 60

# Taken for facts that no example has, these would silently be false.
_PROLOG_ONLY = frozenset(
    re.findall(
        r"\S+",
        """=../2 @</2 @>/2 @=</2 @>=/2 :/2 findall/3 findall/4 bagof/3 setof/3
        call/1 call/2 append/3 length/2 nth0/3 sort/2 msort/2
        reverse/2 last/2 select/3 sum_list/2 sumlist/2 max_list/2 min_list/2 between/3 succ/2
        plus/3 var/1 nonvar/1 atom/1 number/1 integer/1 float/1 atomic/1 ground/1 is_list/1
        functor/3 arg/3 assert/1 assertz/1 asserta/1 retract/1 dif/2 write/1 writeln/1 nl/0
        format/2 atom_concat/3""",
    )
)


class Unfolding:
    """Goes through a query from left to right, since, as in Prolog, a variable that is first seen
    inside a negation or a count is local to it, and a cut depends on what has a value by then."""

    def __init__(self, rules: Rules, inputs: Iterable[Var]) -> None:
        self.rules = rules
        self.valued = set(inputs)
        self.fresh = itertools.count()
        self.size = 0

    def goals(
        self, value: Value, seen: set[Var], where: str, depth: int, counting: bool = False
    ) -> list[Goal]:
        term = self._without_sugar(as_goal(value, where), where)
        self.size += 1
        if self.size > MAX_UNFOLDED_GOALS or depth > MAX_RULE_DEPTH:
            raise InputError(
                f"{where}: rules unfold past the limit of {MAX_UNFOLDED_GOALS} goals or "
                f"{MAX_RULE_DEPTH} levels; declare some of them with `:- table name/arity.`"
            )
        if term.name == ",":
            parts = (self.goals(part, seen, where, depth + 1, counting) for part in term.args)
            return [goal for part in parts for goal in part]
        if term == Term("true"):
            return []
        if term.name == ";" or term.predicate in (("fail", 0), ("false", 0)):
            return self._choice(term, seen, where, depth, counting)
        if term.predicate in (*NEGATIONS, COUNT):
            return self._enclosed(term, seen, where, depth)
        self._check(term, where)
        own = frozenset(variables(term))
        enumerated = counting and not own <= seen  # a table, being a set, counts each answer once
        seen |= own
        if term.predicate in self.rules.inlined and not enumerated:
            goals = self._inlined(term, seen, where, depth)
            return _only_checked(term, goals, where) if counting else goals
        self.valued |= own
        if term.name in COMPARISONS and len(term.args) == 2:
            return [Comparison(term, own, where)]
        if term.predicate == ELEMENT or term.predicate in self.rules.built_in:
            name, _ = ELEMENT_AT if term.predicate == NTH else ELEMENT
            return [Element(Term(name, term.args), own, where)]
        return [Lookup(term, own, where)]

    def _is_defined(self, term: Term) -> bool:
        return term.predicate in self.rules.clauses or term.predicate in self.rules.dynamic

    def _without_sugar(self, term: Term, where: str) -> Term:
        """Says with `,`, `;` and `\\+` what Prolog has other words for."""
        match term:
            case Term(_, (item, Term(_, items) as listed)) if (
                term.predicate in MEMBERSHIPS and is_list(listed) and variables(listed)
            ):
                return Term(";", tuple(Term("=", (item, each)) for each in items))
            case Term(_, (_, listed)) if term.predicate in MEMBERSHIPS and is_list(listed):
                return Term(ELEMENT[0], term.args)
            case Term(";", (Term("->", (condition, then)), *others)):
                self._check_commitment(condition, then, where)
                otherwise = conjunction([_not(condition), Term(";", tuple(others))])
                return Term(";", (Term(",", (condition, then)), otherwise))
            case Term(";", (first, *others)) if any(map(_is_condition, others)):
                return Term(";", (first, Term(";", tuple(others))))
            case _ if self._is_defined(term):
                return term
            case Term(_, (condition, then)) if term.predicate == CONDITION:
                self._check_commitment(condition, then, where)
                return Term(",", term.args)
            case Term(_, (each, holds)) if term.predicate == FOR_ALL:
                return _not(Term(",", (each, _not(holds))))
            case Term(_, (goal,)) if term.predicate == ONCE:
                return Term(",", (goal,))
        return term

    def _check_commitment(self, condition: Value, then: Value, where: str) -> None:
        """Facts have no order, so there is no first solution to commit to."""
        for variable in variables(condition):
            if variable not in self.valued and variable in variables(then):
                raise InputError(
                    f"{where}: a cut or `->` that keeps only the first "
                    f"{write(variable).partition('#')[0]} is not supported, as facts have no order"
                )

    def _check(self, term: Term, where: str) -> None:
        if term.name == UNREADABLE:
            raise InputError(str(term.args[0]))
        if term == CUT:
            raise InputError(
                f"{where}: a cut is not supported in a mode, a disjunction, or a rule that is "
                "recursive, tabled or counted"
            )
        name = f"{term.name}/{len(term.args)}"
        if name in _PROLOG_ONLY and not self._is_defined(term):
            hint = f"; only if it names facts of your own, add `:- dynamic {name}.`"
            raise InputError(f"{where}: Prolog's {name} is not supported{hint * name[0].isalpha()}")
        for place, arg in enumerate(term.args):
            is_expression = term.name in ARITHMETIC and (term.name, place) != ("is", 0)
            if isinstance(arg, Term) and not is_expression and variables(arg):
                raise InputError(
                    f"{where}: {arg} has variables inside a list or structure, "
                    "which is not supported"
                )

    def _branches(self, unfolders: Iterable[Callable[[], list[Goal]]]) -> list[list[Goal]]:
        """Each branch starts from the values that there were before any of them."""
        before, after, branches = self.valued, set(self.valued), []
        for unfold in unfolders:
            self.valued = set(before)
            branches.append(unfold())
            after |= self.valued
        self.valued = after
        return branches

    def _choice(
        self, term: Term, seen: set[Var], where: str, depth: int, counting: bool
    ) -> list[Goal]:
        if counting and not seen.issuperset(variables(term)):
            raise InputError(f"{where}: to count the answers of {term}, make it a rule")
        seen_by_branch = [set(seen) for _ in term.args]
        branches = self._branches(
            partial(self.goals, branch, branch_seen, where, depth + 1)
            for branch, branch_seen in zip(term.args, seen_by_branch, strict=True)
        )
        seen.update(*seen_by_branch)
        goals = _either(term, branches, where)
        return _only_checked(term, goals, where) if counting else goals

    def _enclosed(self, term: Term, seen: set[Var], where: str, depth: int) -> list[Goal]:
        counting, valued = term.predicate == COUNT, self.valued
        inner = term.args[counting]
        local = self._rename(v for v in variables(inner) if v not in seen)
        shared = frozenset(variables(inner)) & seen
        self.valued = valued | shared
        goals = self.goals(replace(inner, local), set(seen), where, depth + 1, counting)
        self.valued = valued
        if not counting:
            return [Negation(term, shared, where, goals)]
        match term.args[0]:
            case "count":
                amount: Value = 1
            case Term("sum", (Var() as summed,)) if summed in local:
                amount = local[summed]
            case _:
                raise InputError(
                    f"{where}: aggregate_all takes `count`, or sum(X) for an X that its goal finds"
                )
        total = Var(f"#{next(self.fresh)}")
        counted = variables_of(goals).intersection(local.values())
        count = Count(term, shared | {total}, where, goals, counted, total, amount)
        return [count, *self.goals(Term("=", (term.args[2], total)), seen, where, depth)]

    def _inlined(self, call: Term, seen: set[Var], where: str, depth: int) -> list[Goal]:
        """A rule with a cut shuts out the later ones, wherever its part before the cut holds."""
        bodies, shut_out = [], list[Term]()
        for rule in self.rules.clauses[call.predicate]:
            self._check(rule.head, rule.where)
            parts = literals(rule.body, rule.where) if rule.has_cut else [rule.body]
            body = self._instance(rule, [part for part in parts if part != CUT], call)
            bodies.append((Term(",", (*shut_out, *body)), rule.where))
            if CUT in parts:
                guard, rest = parts[: parts.index(CUT)], parts[parts.index(CUT) + 1 :]
                outputs = self._rename(v for v in variables(call) if v not in self.valued)
                whole = self._instance(rule, [*guard, *rest], substitute(call, outputs))
                before, after = whole[: len(whole) - len(rest)], whole[len(whole) - len(rest) :]
                searched = [part for part in before if part.name not in COMPARISONS]
                self._check_commitment(conjunction(searched), conjunction(after), rule.where)
                shut_out.append(_not(conjunction(before)))
        unfolders = (partial(self.goals, body, seen, line, depth + 1) for body, line in bodies)
        return _either(call, self._branches(unfolders), where)

    def _instance(self, rule: Rule, body: Sequence[Term], call: Term) -> list[Term]:
        """The equations that match a rule's head to a call, then these goals of its body."""
        bindings: dict[Var, Value] = {}
        equations = []
        for parameter, argument in zip(rule.head.args, call.args, strict=True):
            if isinstance(parameter, Var) and parameter not in bindings:
                bindings[parameter] = argument
            else:
                equations.append(Term("=", (argument, replace(parameter, bindings))))
        bindings.update(self._rename(v for v in variables(*body) if v not in bindings))
        return [*equations, *(substitute(goal, bindings) for goal in body)]

    def _rename(self, local: Iterable[Var]) -> dict[Var, Var]:
        return {variable: Var(f"{variable.name}#{next(self.fresh)}") for variable in local}


def _not(goal: Value) -> Term:
    return Term("\\+", (goal,))


def _is_condition(goal: Value) -> bool:
    return isinstance(goal, Term) and goal.predicate == CONDITION


def _only_checked(term: Term, goals: list[Goal], where: str) -> list[Goal]:
    """Negated twice, goals wait for their variables and hold once, whatever their proofs."""
    own = frozenset(variables(term))
    return [Negation(term, own, where, [Negation(term, own, where, goals)])]


def _either(term: Term, branches: list[list[Goal]], where: str) -> list[Goal]:
    if len(branches) == 1:
        return branches[0]
    return [Choice(term, frozenset().union(*map(variables_of, branches)), where, branches)]
