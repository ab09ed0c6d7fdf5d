"""Background rules: which are inlined and which tabled, and how a query unfolds through them."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from rrl.errors import InputError
from rrl.logic.distances import check_distance_rule, declared_distance
from rrl.logic.goals import Choice, Comparison, Count, Goal, Lookup, Negation, variables_of
from rrl.logic.parser import Clause
from rrl.logic.terms import (
    COMPARISONS,
    Predicate,
    Term,
    Value,
    Var,
    replace,
    show_predicate,
    substitute,
    variables,
    write,
)

MAX_UNFOLDED_GOALS = 50_000
MAX_RULE_DEPTH = 60

NEGATIONS = (("\\+", 1), ("not", 1))
COUNT = ("aggregate_all", 3)
_ENCLOSING = (*NEGATIONS, COUNT)
ARITHMETIC = ("<", "=<", ">", ">=", "=:=", "=\\=", "is")

# Taken for facts that no example has, these would silently be false.
_PROLOG_ONLY = frozenset(
    re.findall(
        r"\S+",
        """!/0 ->/2 =../2 @</2 @>/2 @=</2 @>=/2 :/2 findall/3 findall/4 bagof/3 setof/3 forall/2
        once/1 call/1 call/2 member/2 memberchk/2 append/3 length/2 nth0/3 nth1/3 sort/2 msort/2
        reverse/2 last/2 select/3 sum_list/2 sumlist/2 max_list/2 min_list/2 between/3 succ/2
        plus/3 var/1 nonvar/1 atom/1 number/1 integer/1 float/1 atomic/1 ground/1 is_list/1
        functor/3 arg/3 assert/1 assertz/1 asserta/1 retract/1 dif/2 write/1 writeln/1 nl/0
        format/2 atom_concat/3""",
    )
)


def as_goal(value: Value, where: str) -> Term:
    if isinstance(value, str):
        return Term(value)
    if not isinstance(value, Term):
        raise InputError(f"{where}: {write(value)} is not a goal; names start with a small letter")
    return value


def literals(goal: Term, where: str = "test") -> list[Term]:
    """The parts of a conjunction."""
    if goal.name != ",":
        return [goal]
    return [literal for part in goal.args for literal in literals(as_goal(part, where), where)]


def called(goal: Value, monotone: bool = True) -> Iterator[tuple[Predicate, bool]]:
    """The predicates that a goal calls, and whether each call is outside negation and counting."""
    if isinstance(goal, str):
        if goal not in ("true", "fail", "false"):
            yield (goal, 0), monotone
    elif isinstance(goal, Term) and goal.name not in COMPARISONS:
        if goal.name in (",", ";", "->"):
            for part in goal.args:
                yield from called(part, monotone)
        elif goal.predicate in _ENCLOSING:
            yield from called(goal.args[goal.predicate == COUNT], False)
        elif goal.args:
            yield goal.predicate, monotone
        else:
            yield from called(goal.name, monotone)


def _reachable(
    starts: Iterable[Predicate], links: Mapping[Predicate, Iterable[Predicate]]
) -> set[Predicate]:
    reached = set(starts)
    pending = list(reached)
    while pending:
        for predicate in links.get(pending.pop(), ()):
            if predicate not in reached:
                reached.add(predicate)
                pending.append(predicate)
    return reached


class Rule:
    def __init__(self, clause: Clause) -> None:
        term, self.where = clause.term, clause.where
        head, body = term.args if term.predicate == (":-", 2) else (term, "true")
        self.head, self.body = as_goal(head, self.where), as_goal(body, self.where)
        self.is_fact = self.body == Term("true") and not variables(self.head)
        if self.head.name in (",", ";", *COMPARISONS):
            raise InputError(
                f"{self.where}: {self.head} is no fact; does a full stop belong in it?"
            )


class Rules:
    """Recursive predicates, and those declared with `:- table`, are derived bottom-up into tables.

    The others are inlined, so they may compare or negate their arguments without enumerating them.
    """

    def __init__(self, clauses: Iterable[Clause]) -> None:
        by_predicate: dict[Predicate, list[Rule]] = defaultdict(list)
        self._declared_tables: set[Predicate] = set()
        self.dynamic: set[Predicate] = set()
        self.distances: set[Predicate] = set()  # tables that keep only the least last argument
        for clause in clauses:
            if clause.term.predicate == (":-", 1):
                self._read_directive(clause)
            else:
                rule = Rule(clause)
                by_predicate[rule.head.predicate].append(rule)
        self.clauses = dict(by_predicate)
        self._calls = {
            predicate: dict.fromkeys(callee for rule in rules for callee, _ in called(rule.body))
            for predicate, rules in self.clauses.items()
            if predicate in self.distances or not all(rule.is_fact for rule in rules)
        }
        self._callers: dict[Predicate, list[Predicate]] = defaultdict(list)
        for predicate, callees in self._calls.items():
            for callee in callees:
                self._callers[callee].append(predicate)
        self.inlined = {
            predicate
            for predicate, callees in self._calls.items()
            if predicate not in self._declared_tables and predicate not in self.needed_by(callees)
        }
        self.closed = self.inlined | self.distances  # to which a state can add no facts
        self.facts = [
            rule.head
            for predicate, rules in self.clauses.items()
            if predicate not in self.closed
            for rule in rules
            if rule.is_fact
        ]
        for predicate in sorted(self.distances & self.clauses.keys()):
            self._check_distance(predicate)

    def _read_directive(self, clause: Clause) -> None:
        directive = as_goal(clause.term.args[0], clause.where)
        if directive.name in ("table", "dynamic"):
            declared = self._declared_tables if directive.name == "table" else self.dynamic
            self._declare(directive.args, declared, clause.where)
        elif directive.name not in ("discontiguous", "use_module"):
            raise InputError(f"{clause.where}: the directive {directive} is not supported")

    def _declare(self, items: Iterable[Value], declared: set[Predicate], where: str) -> None:
        for item in items:
            match item:
                case Term("/", (str(name), int(arity))):
                    declared.add((name, arity))
                case Term("," | "[]", parts):
                    self._declare(parts, declared, where)
                case Term(_, (_, *_)) if declared is self._declared_tables:
                    self.distances.add(declared_distance(item, where))
                    declared.add(item.predicate)

    def _check_distance(self, predicate: Predicate) -> None:
        rules = self.clauses[predicate]
        if others := [each for each in self.derived_with(predicate) if each != predicate]:
            raise InputError(
                f"{rules[-1].where}: {show_predicate(predicate)} is a `min` table, so it must "
                f"call itself directly, not through {show_predicate(others[0])}"
            )
        for rule in rules:
            calls = sum(callee == predicate for callee, _ in called(rule.body))
            check_distance_rule(rule.head, literals(rule.body, rule.where), calls, rule.where)

    def is_derived(self, predicate: Predicate) -> bool:
        return predicate in self._calls

    def needed_by(self, predicates: Iterable[Predicate]) -> set[Predicate]:
        """These predicates and all that they depend on."""
        return _reachable(predicates, self._calls)

    def depending_on(self, predicates: Iterable[Predicate]) -> set[Predicate]:
        """These predicates and all that depend on them."""
        return _reachable(predicates, self._callers)

    def derived_with(self, predicate: Predicate) -> list[Predicate]:
        """The predicates that are mutually recursive with this one, itself included."""
        cycle = sorted(self.needed_by([predicate]) & self.depending_on([predicate]))
        for rule in (rule for member in cycle for rule in self.clauses[member]):
            for callee, monotone in called(rule.body):
                if callee in cycle and not monotone:
                    raise InputError(
                        f"{rule.where}: {show_predicate(callee)} depends on its own negation or "
                        "count, which has no clear meaning"
                    )
        return cycle

    def unfold(self, goal: Term, known: Iterable[Var], where: str) -> list[Goal]:
        """The goals that a query comes to. The `known` variables count as seen before it."""
        return _Unfolding(self).goals(goal, set(known), where, 0)


class _Unfolding:
    """Goes through a query from left to right, since, as in Prolog, a variable that is first seen
    inside a negation or a count is local to it."""

    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.fresh = itertools.count()
        self.size = 0

    def goals(
        self, value: Value, seen: set[Var], where: str, depth: int, counting: bool = False
    ) -> list[Goal]:
        term = as_goal(value, where)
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
        if term.predicate in _ENCLOSING:
            return self._enclosed(term, seen, where, depth)
        self._check(term, where)
        own = frozenset(variables(term))
        enumerated = counting and not own <= seen  # a table, being a set, counts each answer once
        seen |= own
        if term.name in COMPARISONS and len(term.args) == 2:
            return [Comparison(term, own, where)]
        if term.predicate in self.rules.inlined and not enumerated:
            clauses = self.rules.clauses[term.predicate]
            goals = _either(term, [self._inline(c, term, seen, depth) for c in clauses], where)
            return _only_checked(term, goals, where) if counting else goals
        return [Lookup(term, own, where)]

    def _check(self, term: Term, where: str) -> None:
        name = f"{term.name}/{len(term.args)}"
        defined = term.predicate in self.rules.clauses or term.predicate in self.rules.dynamic
        if name in _PROLOG_ONLY and not defined:
            hint = f"; if facts have that name, add `:- dynamic {name}.`" * term.name[0].isalpha()
            raise InputError(f"{where}: Prolog's {name} is not supported{hint}")
        for place, arg in enumerate(term.args):
            is_expression = term.name in ARITHMETIC and (term.name, place) != ("is", 0)
            if isinstance(arg, Term) and not is_expression and variables(arg):
                raise InputError(
                    f"{where}: {arg} has variables inside a list or structure, "
                    "which is not supported"
                )

    def _choice(
        self, term: Term, seen: set[Var], where: str, depth: int, counting: bool
    ) -> list[Goal]:
        if counting and not seen.issuperset(variables(term)):
            raise InputError(f"{where}: to count the answers of {term}, make it a rule")
        seen_by_branch = [set(seen) for _ in term.args]
        branches = [
            self.goals(branch, branch_seen, where, depth + 1)
            for branch, branch_seen in zip(term.args, seen_by_branch, strict=True)
        ]
        seen.update(*seen_by_branch)
        goals = _either(term, branches, where)
        return _only_checked(term, goals, where) if counting else goals

    def _enclosed(self, term: Term, seen: set[Var], where: str, depth: int) -> list[Goal]:
        counting = term.predicate == COUNT
        inner = term.args[counting]
        local = self._rename(v for v in variables(inner) if v not in seen)
        goals = self.goals(replace(inner, local), set(seen), where, depth + 1, counting)
        shared = frozenset(variables(inner)) & seen
        if not counting:
            return [Negation(term, shared, where, goals)]
        if term.args[0] != "count":
            raise InputError(f"{where}: only aggregate_all(count, Goal, N) is supported")
        total = Var(f"#{next(self.fresh)}")
        counted = variables_of(goals).intersection(local.values())
        count = Count(term, shared | {total}, where, goals, counted, total)
        return [count, *self.goals(Term("=", (term.args[2], total)), seen, where, depth)]

    def _inline(self, rule: Rule, call: Term, seen: set[Var], depth: int) -> list[Goal]:
        self._check(rule.head, rule.where)
        bindings: dict[Var, Value] = {}
        equations = []
        for parameter, argument in zip(rule.head.args, call.args, strict=True):
            if isinstance(parameter, Var) and parameter not in bindings:
                bindings[parameter] = argument
            else:
                equations.append(Term("=", (argument, replace(parameter, bindings))))
        bindings.update(self._rename(v for v in variables(rule.body) if v not in bindings))
        body = Term(",", (*equations, substitute(rule.body, bindings)))
        return self.goals(body, seen, rule.where, depth + 1)

    def _rename(self, local: Iterable[Var]) -> dict[Var, Var]:
        return {variable: Var(f"{variable.name}#{next(self.fresh)}") for variable in local}


def _only_checked(term: Term, goals: list[Goal], where: str) -> list[Goal]:
    """Negated twice, goals wait for their variables and hold once, whatever their proofs."""
    own = frozenset(variables(term))
    return [Negation(term, own, where, [Negation(term, own, where, goals)])]


def _either(term: Term, branches: list[list[Goal]], where: str) -> list[Goal]:
    if len(branches) == 1:
        return branches[0]
    return [Choice(term, frozenset().union(*map(variables_of, branches)), where, branches)]
