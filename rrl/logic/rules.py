"""Background rules: which are written out where they are called, and which are tabled."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from rrl.errors import InputError
from rrl.logic.distances import check_distance_rule, declared_distance, has_unit_steps
from rrl.logic.goals import Goal
from rrl.logic.parser import Clause
from rrl.logic.syntax import CUT, MEMBERSHIPS, NTH, as_goal, called, literals
from rrl.logic.terms import (
    COMPARISONS,
    Predicate,
    Term,
    Value,
    Var,
    show_predicate,
    subterms,
    variables,
)
from rrl.logic.unfolding import Unfolding

# They speak to a Prolog system, and change no answer.
_IDLE_DIRECTIVES = ("discontiguous", "use_module", "module", "multifile", "op", "style_check")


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
        self.has_cut = self.body == CUT or CUT.name in subterms(self.body)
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
        for predicate in MEMBERSHIPS:  # files for older Prologs define these themselves
            if any(map(_walks_a_list, by_predicate.get(predicate, ()))):
                del by_predicate[predicate]
        self.clauses = dict(by_predicate)
        self.built_in = {*MEMBERSHIPS, NTH} - self.clauses.keys() - self.dynamic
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
        elif directive.name not in _IDLE_DIRECTIVES:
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

    def is_weighted(self, predicate: Predicate) -> bool:
        """Whether it is a `min` table whose steps may have other lengths than 1."""
        rules = self.clauses[predicate] if predicate in self.distances else []
        return not all(has_unit_steps(rule.head, literals(rule.body)) for rule in rules)

    @property
    def declared(self) -> set[Predicate]:
        """By a `table` or `dynamic` directive."""
        return self._declared_tables | self.dynamic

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

    def unfold(
        self, goal: Term, known: Iterable[Var], where: str, outputs: Iterable[Var] = ()
    ) -> list[Goal]:
        """The goals that a query comes to. The `known` variables have values before it, and its
        `outputs` are shared with the outside, so never local to a negation."""
        inputs = set(known)
        return Unfolding(self, inputs).goals(goal, inputs.union(outputs), where, 0)


def _walks_a_list(rule: Rule) -> bool:
    return any(isinstance(arg, Term) and arg.name == "[|]" for arg in subterms(rule.head))
