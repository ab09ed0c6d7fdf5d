"""The planning library Mimir, as an independent judge of plans."""

import re
import tempfile
from pathlib import Path
from typing import Any

import pymimir


def mimir_problem(domain: Path, problem: Path) -> Any:
    """Mimir refuses `- object` without :typing, and a predicate declared as `(in ?x ?x)`."""
    text = domain.read_text().replace("(:requirements", "(:requirements :typing", 1)
    text = re.sub(r"\((\w+) (\?\w+) \2\)\)", r"(\1 \2 ?other))", text, count=1)
    with tempfile.TemporaryDirectory() as folder:
        (mended := Path(folder, "domain.pddl")).write_text(text)
        return pymimir.Problem(pymimir.Domain(mended), problem)


def mimir_actions(state: Any) -> dict[tuple[str, ...], Any]:
    legal = state.generate_applicable_actions()
    return {tuple(str(action)[1:-1].split()): action for action in legal}


def validated_cost(domain: Path, problem: Path, plan: str) -> float | None:
    """A STRIPS plan's cost according to Mimir; None if a step is illegal or the goal is missed."""
    task = mimir_problem(domain, problem)
    schemas = {schema.get_name(): schema for schema in task.get_domain().get_actions()}
    objects = [*task.get_domain().get_constants(), *task.get_objects()]
    named = {each.get_name(): each for each in objects}
    state, total = task.get_initial_state(), 0.0
    for step in re.findall(r"^\((.*)\)", plan, re.MULTILINE):
        name, *arguments = step.split()
        action = task.new_ground_action(schemas[name], [named[each] for each in arguments])
        if not action.is_applicable(state):
            return None
        state, cost = action.apply(state, return_cost=True)
        total += cost
    return total if task.get_goal_condition().holds(state) else None
