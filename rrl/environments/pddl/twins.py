"""Lists only a few of the objects that are alike, where a state would have too many actions.

Two objects are twins if every fact about one holds of the other. Swapping them changes neither the
state nor the goal, so a relational policy ranks their actions the same.
"""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from rrl.environments.pddl.actions import Actions
from rrl.environments.pddl.dynamics import Dynamics, State
from rrl.environments.pddl.problem import Problem
from rrl.logic.facts import split, unpack
from rrl.logic.terms import Term, Value, subterms

MANY_ACTIONS = 50_000


class Twins:
    def __init__(self, dynamics: Dynamics, problem: Problem) -> None:
        self._dynamics = dynamics
        domain = dynamics.domain
        self._kept = max(len(schema.parameters) for schema in domain.schemas.values())
        named = {*domain.constants, *subterms(problem.other_goals or Term("true"))}
        self._roles = cache(_roles)
        free = [name for name in problem.objects if name not in named]
        self._alike = self._refined([free], split(problem.static))

    def exist_in(self, state: State) -> bool:
        return bool(self._refined(self._alike, state.atoms))

    def legal(self, state: State) -> Actions:
        classes = self._refined(self._alike, state.atoms)
        return self._dynamics.legal(state, [name for c in classes for name in c[self._kept :]])

    def _refined(self, classes: list[list[str]], facts: Iterable[bytes]) -> list[list[str]]:
        """Splits classes by these facts, and keeps those that have objects to spare."""
        roles: dict[Value, list[Term]] = defaultdict(list)
        for fact in facts if classes else ():
            for name, role in self._roles(fact):
                roles[name].append(role)
        parts = defaultdict(list)
        for number, names in enumerate(classes):
            for name in names:
                parts[number, frozenset(roles[name])].append(name)
        return [names for names in parts.values() if len(names) > self._kept]


def _roles(fact: bytes) -> list[tuple[Value, Term]]:
    """Each object of a fact, and the fact with a blank in its place."""
    ((name, args),) = unpack(fact)
    return [(one, Term(name, tuple(0 if arg == one else arg for arg in args))) for one in args]


def twins_if_needed(dynamics: Dynamics, start: State) -> Twins | None:
    if not dynamics.has_more_actions(start, than=MANY_ACTIONS):
        return None
    twins = Twins(dynamics, start.problem)
    return twins if twins.exist_in(start) else None
