"""Plans: the competition's file format, and a bounded search for where no plans are given."""

import heapq
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rrl.environments.pddl.domain import Domain
from rrl.environments.pddl.dynamics import Dynamics, State
from rrl.environments.pddl.problem import Problem
from rrl.errors import InputError, did_you_mean
from rrl.logic.terms import Term
from rrl.settings import SourceFile

SUCCESSORS_PER_PROBLEM = 40_000
SUCCESSORS_IN_ALL = 300_000

Plan = dict[bytes, Term]
"""The action to take in each state on the way to the goal, by the state's packed facts."""

_STEP = re.compile(r"(?:[\d.]+\s*:)?\s*\(\s*([^()\s][^()]*)\)\s*(?:\[[\d.]+\])?")


def read_plan(dynamics: Dynamics, problem: Problem, file: SourceFile) -> Plan:
    """Refuses a plan that takes an illegal action or stops short of the goal."""
    schemas = dynamics.domain.schemas
    state, plan = dynamics.start(problem), {}
    for number, line in enumerate(file.text.lower().splitlines(), 1):
        if not (text := line.partition(";")[0].strip()):
            continue
        where = f"{file.name}, line {number}"
        if not (step := _STEP.fullmatch(text)):
            raise InputError(f"{where}: write each step as (action object ...), not {text[:60]!r}")
        name, *objects = step[1].split()
        if name not in schemas:
            raise InputError(f"{where}: there is no action {name}; {did_you_mean(name, schemas)}")
        action = Term(schemas[name].action.name, tuple(objects))
        if action not in dynamics.legal(state):
            raise InputError(f"{where}: {text[:200]} is not legal at this point of {problem.name}")
        plan[state.facts] = action  # a later visit overwrites, which cuts out any loop
        state = dynamics.successor(state, action)
    if not state.solved:
        raise InputError(f"{file.name} does not reach the goal of {problem.name}")
    return plan


def write_plan(dynamics: Dynamics, problem: Problem, actions: Iterable[Term]) -> str:
    names = {schema.action.predicate: name for name, schema in dynamics.domain.schemas.items()}
    state, cost, lines = dynamics.start(problem), 0.0, []
    for action in actions:
        lines.append(f"({' '.join([names[action.predicate], *map(str, action.args)])})\n")
        cost += dynamics.cost(state, action)
        state = dynamics.successor(state, action)
    kind = "general" if problem.has_costs else "unit"
    return "".join(lines) + f"; cost = {cost:.12g} ({kind} cost)\n"


@lru_cache(maxsize=8)
def search_plans(domain: Domain, problems: Sequence[Problem]) -> dict[Problem, Plan]:
    """Shortest plans for the smallest problems, until the budget is spent.

    If all are too large for that, a search that follows the count of unmet goals tries again.
    """
    dynamics = Dynamics(domain)
    plans = {}
    for greedy in (False, True):
        budget = SUCCESSORS_IN_ALL
        for problem in sorted(problems, key=lambda problem: problem.size):
            plan, spent = _search(dynamics, problem, greedy, min(budget, SUCCESSORS_PER_PROBLEM))
            budget -= spent
            if plan:
                plans[problem] = plan
        if plans:
            break
    return plans


def _search(dynamics: Dynamics, problem: Problem, greedy: bool, budget: int) -> tuple[Plan, int]:
    """A plan, empty if none was found, and the budget spent. Large states cost more of it."""
    start = dynamics.start(problem)
    price = 1 + len(start.atoms) // 50
    parents: dict[bytes, tuple[bytes, Term] | None] = {start.facts: None}
    frontier: list[tuple[int, int, State]] = [] if start.solved else [(0, 0, start)]
    spent = 0
    while frontier:
        state = heapq.heappop(frontier)[2]
        for action in dynamics.legal(state):
            spent += price
            if spent > budget:
                return {}, budget
            following = dynamics.successor(state, action)
            if following.facts in parents:
                continue
            parents[following.facts] = state.facts, action
            if following.solved:
                return _path(parents, following.facts), spent
            unmet = len(problem.wanted - following.atoms) if greedy else 0
            heapq.heappush(frontier, (unmet, len(parents), following))
    return {}, spent


def _path(parents: dict[bytes, tuple[bytes, Term] | None], facts: bytes) -> Plan:
    plan = {}
    while link := parents[facts]:
        facts, action = link
        plan[facts] = action
    return plan
