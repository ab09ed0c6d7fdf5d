"""What must come true before a goal can, by regression through the actions that a task declares.

`needed_p` is a precondition that an action for an open goal, or for something needed, still lacks.
`last_needed_p` is the only one that it lacks.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rrl.features.relations import Relation, letters
from rrl.features.survey import Operator, Survey
from rrl.logic.terms import Predicate, Term, Var, conjunction, substitute, subterms, variables

MAX_DEPTH = 4


class _Part(NamedTuple):
    """Some of a predicate's places: a goal may say what is to be carried, but not by whom."""

    predicate: Predicate
    places: tuple[int, ...]

    @classmethod
    def of(cls, atom: Term, known: Sequence[Var]) -> _Part:
        places = (at for at, it in enumerate(atom.args) if it in known or not isinstance(it, Var))
        return cls(atom.predicate, tuple(places))

    def applied(self, name: str, atom: Term) -> Term:
        return Term(name, tuple(atom.args[place] for place in self.places))


Clauses = dict[_Part, list[tuple[Term, list[Term]]]]  # what is lacking, and when it matters


def offer_subgoals(survey: Survey) -> None:
    _Regression(survey).offer()


class _Regression:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.writer = survey, survey.writer
        self.facts = {fact.literal.predicate: fact for fact in survey.facts}
        rows = zip(self.facts, self.writer.rows(*survey.facts), strict=True)
        self._sizes = {predicate: sum(map(len, states)) for predicate, states in rows}

    def offer(self) -> None:
        wanted = {_Part(it, tuple(range(it[1]))): unmet for it, unmet in self.survey.unmet.items()}
        newest, needed = dict(wanted), []
        for _ in range(MAX_DEPTH):
            clauses = self._clauses(newest, is_last=False)
            made = {
                it: self._define("needed", it, clauses[it]) for it in clauses if it not in wanted
            }
            holding = self.writer.select(list(made.values()), any)
            newest = {part: relation for part, relation in made.items() if relation in holding}
            wanted |= newest
            needed += holding
        clauses = self._clauses(wanted, is_last=True)
        last = [self._define("last_needed", part, each) for part, each in clauses.items()]
        self.survey.subgoals += last
        for relation in needed + last:
            self.writer.declare_type(relation)
            self.writer.mode(
                relation(*(f"+-{it}" for it in letters(len(relation.types)))), relation
            )

    def _clauses(self, wanted: dict[_Part, Relation], is_last: bool) -> Clauses:
        clauses: Clauses = defaultdict(list)
        for reason, lacking, others in self._ways(wanted):
            given = [it for it in others if is_last or not self._is_fluent(it)]
            body = self._joined(reason, given, only_linked=not is_last)
            part = _Part.of(lacking, variables(*body))
            if not is_last or len(part.places) == len(lacking.args):
                clauses[part].append((lacking, body))
        return clauses

    def _ways(self, wanted: dict[_Part, Relation]) -> Iterator[tuple[Term, Term, list[Term]]]:
        """Why an action is of use, one of its changing preconditions, and the others."""
        for operator in self.survey.declared.operators:
            needs = [it for it in operator.needs if it.predicate in self.facts]
            for part, relation in wanted.items():
                for effect in (it for it in operator.adds if it.predicate == part.predicate):
                    reason = part.applied(relation.literal.name, effect)
                    for need in filter(self._is_fluent, needs):
                        if not _is_moved(need, effect, operator) and effect not in needs:
                            yield reason, need, [it for it in needs if it != need]

    def _is_fluent(self, atom: Term) -> bool:
        return atom.predicate in self.survey.declared.fluents

    def _joined(self, first: Term, others: list[Term], only_linked: bool) -> list[Term]:
        """In an order that is quick to solve: checks, then linked literals, then the smallest."""
        body, left = [first], list(others)
        while left:
            known = set(variables(*body))
            ranks = [
                (not own <= known, own.isdisjoint(known), self._sizes[atom.predicate])
                for atom in left
                for own in [set(variables(atom))]
            ]
            if only_linked and min(ranks)[:2] == (True, True):
                break
            body.append(left.pop(ranks.index(min(ranks))))
        return body

    def _define(self, stem: str, part: _Part, clauses: list[tuple[Term, list[Term]]]) -> Relation:
        fact = self.facts[part.predicate].onto(*part.places)
        head = self.writer.name(f"{stem}_{fact.name.rstrip('_')}", fact.types)
        rules = []
        for lacking, body in clauses:
            goals = [*body, Term("\\+", (lacking,))]
            rule = Term(":-", (part.applied(head.literal.name, lacking), conjunction(goals)))
            rules.append(f"{_without_singletons(rule)}.")
        which = "the one thing that" if stem == "last_needed" else "something that"
        meaning = f"{fact.literal} is {which} an action towards a goal still lacks"
        return self.writer.define_by(
            head, *self.writer.heading(head, meaning, tabled=True), *dict.fromkeys(rules)
        )


def _is_moved(need: Term, effect: Term, operator: Operator) -> bool:
    """Being somewhere else is no subgoal of getting here."""
    return need.predicate == effect.predicate and need in operator.deletes


def _without_singletons(rule: Term) -> Term:
    uses = [part for part in subterms(rule) if isinstance(part, Var)]
    lone = (it for it in uses if uses.count(it) == 1)
    return substitute(rule, {it: Var(f"_#{number}") for number, it in enumerate(lone)})
