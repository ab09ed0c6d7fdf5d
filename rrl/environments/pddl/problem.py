"""Reads a PDDL problem into packed facts: the static ones, the start state and the goal."""

import math
import operator
from collections.abc import Set
from functools import lru_cache, reduce

from rrl.environments.pddl.domain import Domain
from rrl.environments.pddl.formulas import OPERATORS, FormulaReader, as_literal, without_repeats
from rrl.environments.pddl.goals import spelled_out
from rrl.environments.pddl.syntax import Definition, Form, brief, definitions, number
from rrl.environments.pddl.vocabulary import COST, REWARD
from rrl.errors import InputError
from rrl.logic.facts import pack, pack_fact, unpack
from rrl.logic.terms import Term, Value, variables
from rrl.settings import SourceFile

_SECTIONS = ":domain :requirements :objects :init :goal :goal-reward :metric :length"
_METRICS = {
    "minimize": (COST, "total-time"),
    "maximize": (REWARD, "goal-achieved", "goal-probability"),
}


class Problem:
    def __init__(self, domain: Domain, definition: Definition, name: str) -> None:
        self.name, self.title = name, definition.name
        sections = definition.sections(_SECTIONS.split())
        for section in sections[":domain"]:
            if (wanted := section.name_at(1, "the domain")) != domain.name:
                raise section.error(f"the problem is for the domain {wanted}, not {domain.name}")
        vocabulary = domain.vocabulary
        self.objects = vocabulary.objects(domain.constant_declarations + sections[":objects"])
        reader = FormulaReader(vocabulary, self.objects)
        self._function_values: dict[Term, float] = {}
        initial = self._read_initial(sections[":init"], domain, reader)
        self.start = frozenset(pack_fact(f) for f in initial if f.predicate in domain.fluents)
        self._read_objective(sections, domain, reader)
        if not (sections[":goal"] or self.pays_rewards):
            raise definition.form.error(f"the problem {self.title} has no :goal")
        self._read_goal(_only(sections[":goal"]), domain, reader, initial)
        types, goals = vocabulary.type_symbols, vocabulary.goal_symbols
        self.static = pack(
            [Term(types[each], (name,)) for name, own in self.objects.items() for each in own]
            + [fact for fact in initial if fact.predicate not in domain.fluents]
            + [Term(goals[*atom.predicate, holds], atom.args) for atom, holds in self.goal_literals]
        )
        self._rank = _Ranks().__getitem__

    def _read_initial(
        self, sections: list[Form], domain: Domain, reader: FormulaReader
    ) -> list[Term]:
        facts, denied = [], []
        pending = [part for section in sections for part in section.parts()]
        for form in pending:
            head = "" if reader.is_atom(form) else form.head
            if head == "and":
                pending += form.parts()
            elif head == "not":
                denied.append((reader.atom(form.operands(1)[0]), form))
            elif head == "=":
                self._read_value(form, reader)
            elif head == "probabilistic":
                raise form.unsupported("probabilistic initial states")
            else:
                facts.append(reader.atom(form))
                if domain.derived and facts[-1].predicate in domain.derived:
                    raise form.error(f"{form.head} is derived, so it cannot be in :init")
        stated = set(facts) if denied else ()
        for fact, form in denied:
            if fact in stated:
                raise form.error(f"{brief(form)} contradicts another fact of :init")
        return facts

    def _read_value(self, form: Form, reader: FormulaReader) -> None:
        function, value = reader.function(form.operands(2)[0]), number(form[2])
        if value is None:
            raise form.error(f"the value of a function is a number, not {brief(form[2])}")
        if self._function_values.setdefault(function, float(value)) != float(value):
            raise form.error(f"{brief(form[1])} is given two values")

    def _read_objective(
        self, sections: dict[str, list[Form]], domain: Domain, reader: FormulaReader
    ) -> None:
        measure = None
        if metric := _only(sections[":metric"]):
            direction, measure = (part.head for part in metric.operands(2))
            if measure not in _METRICS.get(direction, ()):
                raise metric.error(
                    "the only :metric supported is to minimize total-cost or total-time, or to "
                    "maximize reward or goal-achieved"
                )
        self.has_costs = measure == COST
        bonus = _only(sections[":goal-reward"])
        self.goal_reward = self.value(reader.amount(bonus.operands(1)[0])) if bonus else 0.0
        self.pays_rewards = domain.has_rewards and measure in (None, REWARD)
        if not (self.pays_rewards or self.goal_reward):
            self.goal_reward = 1.0

    def _read_goal(
        self, section: Form | None, domain: Domain, reader: FormulaReader, initial: list[Term]
    ) -> None:
        """Most goals are facts to look up in the state; only the others need a query."""
        self.has_goal = section is not None
        self.goal = reader.condition(section.operands(1)[0]) if section else [Term("fail")]
        self.goal = spelled_out(self.goal, domain, self.objects, initial)
        self.goal_literals: list[tuple[Term, bool]] = []
        self.wanted: set[bytes] = set()
        self.unwanted: set[bytes] = set()
        others = []
        for goal in self.goal:
            if literal := None if variables(goal) else as_literal(goal):
                self.goal_literals.append(literal)
            if literal and literal[0].predicate in domain.fluents:
                (self.wanted if literal[1] else self.unwanted).add(pack_fact(literal[0]))
            else:
                others.append(goal)
        self.other_goals = without_repeats(others, ()) if others else None

    def value(self, amount: Value) -> float:
        """Works out a ground cost or reward."""
        if isinstance(amount, float | int):
            return amount
        assert isinstance(amount, Term)
        if amount.name not in OPERATORS:
            if amount not in self._function_values:
                raise InputError(f"{self.name} gives no value to the cost {amount}")
            return self._function_values[amount]
        first, *others = map(self.value, amount.args)
        if amount.name == "/" and 0 in others:
            raise InputError(f"in {self.name}, {amount} divides by zero")
        if amount.name == "-":
            return first - sum(others) if others else -first
        if amount.name == "/":
            return reduce(operator.truediv, others, first)
        return first + sum(others) if amount.name == "+" else first * math.prod(others)

    def packed(self, atoms: Set[bytes]) -> bytes:
        """A state's facts in one fixed order, so that equal states are equal bytes."""
        return b"".join(sorted(atoms, key=self._rank))

    @property
    def size(self) -> int:
        return len(self.objects) + len(self.goal)


class _Ranks(dict[bytes, str]):
    def __missing__(self, fact: bytes) -> str:
        (term,) = unpack(fact)
        rank = self[fact] = " ".join([term.name, *map(str, term.args)])
        return rank


def _only(sections: list[Form]) -> Form | None:
    if len(sections) > 1:
        raise sections[1].error(f"{sections[1].head} is given twice")
    return sections[0] if sections else None


@lru_cache(maxsize=1024)
def read_problems(domain: Domain, file: SourceFile) -> list[Problem]:
    """All those of a file, which may also repeat the domain."""
    found = []
    for definition in definitions(file):
        if definition.kind == "problem":
            found.append(definition)
        elif definition != domain.definition:
            raise definition.form.error(f"this domain differs from the one in {domain.file}")
    return [
        Problem(domain, each, f"{file.name}:{each.name}" if len(found) > 1 else file.name)
        for each in found
    ]
