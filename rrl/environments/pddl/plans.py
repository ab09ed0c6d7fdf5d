"""Plan files: how planners name and write them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import PurePath

from rrl.environments.pddl.actions import unpacked
from rrl.environments.pddl.dynamics import Dynamics
from rrl.environments.pddl.problem import Problem
from rrl.environments.pddl.syntax import brief
from rrl.errors import InputError, did_you_mean
from rrl.logic.facts import pack_fact
from rrl.logic.terms import Term
from rrl.settings import SourceFile

_NUMBERED = re.compile(r"(step\s*)?\d[\d.]*\s*(:\s*(?=[a-z(])|(?=\())")
_LISP = re.compile(r"\(\s*([^()\s][^()]*)\)")  # (pick a b)
_CALL = re.compile(r"([^\s(),]+)\(([^()]*)\)")  # pick(a,b)
_BARE = re.compile(r"([^():]+?)\s*(?:\([\d.]+\))?")  # pick a b, perhaps with its cost
_PSEUDO_ACTIONS = ("reach-goal",)  # FF's

_DECORATIONS = (  # that planners add to a problem's name
    r"_\d+\.sol$",
    r"^(sas_)?plan[._-](?!\d+$)",
    r"\.[^.]*$",
    r"(?<!^sas)[_-]((sas_)?plan|soln?|solution)$",
)
_NAMELESS = re.compile(r"((sas_)?plan|soln?|solution|out(put)?)(\.(\d+|txt|plan|ipc|out|log))*")


def read_plan(dynamics: Dynamics, problem: Problem, file: SourceFile) -> list[bytes]:
    """Refuses a plan that takes an illegal action or stops short of the goal."""
    schemas = dynamics.domain.schemas
    state, plan = dynamics.start(problem), []
    for number, line in enumerate(file.text.lower().splitlines(), 1):
        where = f"{file.name}, line {number}"
        for name, *objects in _steps(line, dynamics, problem):
            if name not in schemas:
                if name in _PSEUDO_ACTIONS:
                    continue
                hint = did_you_mean(name, schemas)
                raise InputError(f"{where}: there is no action {brief(name)}; {hint}")
            if (arity := len(schemas[name].parameters)) != len(objects):
                raise InputError(f"{where}: {name} has arity {arity}, but is given {len(objects)}")
            for unknown in (each for each in objects if each not in problem.objects):
                raise InputError(f"{where}: {problem.name} has no object {brief(unknown)}")
            plan.append(action := pack_fact(Term(schemas[name].action.name, tuple(objects))))
            if not dynamics.is_legal(state, action):
                step = " ".join([name, *objects])
                raise InputError(f"{where}: ({step}) is not legal at this point of {problem.name}")
            state = dynamics.successor(state, action)
    if state.solved:
        return plan
    if not plan:
        raise InputError(f"{file.name} holds no plan; write each step as (action object ...)")
    raise InputError(f"{file.name} does not reach the goal of {problem.name}")


def _steps(line: str, dynamics: Dynamics, problem: Problem) -> list[list[str]]:
    """The words of each step on a line. A line of a planner's log has none."""
    text = re.split(r"[;\[]", line, maxsplit=1)[0].strip()
    if numbered := _NUMBERED.match(text):
        text = text[numbered.end() :]
    if text.startswith("(") and not _LISP.sub("", text).strip():
        return [step.split() for step in _LISP.findall(text)]
    if not _CALL.sub("", text).strip():
        steps = [
            [name, *objects.replace(",", " ").split()] for name, objects in _CALL.findall(text)
        ]
    else:
        steps = [bare[1].split()] if (bare := _BARE.fullmatch(text)) else []
    return [
        step
        for step in steps
        if numbered
        or (step[0] in dynamics.domain.schemas and problem.objects.keys() >= {*step[1:]})
    ]


def plan_cost(dynamics: Dynamics, problem: Problem, plan: Sequence[bytes]) -> float:
    if not problem.has_costs:
        return len(plan)
    state, cost = dynamics.start(problem), 0.0
    for action in plan:
        cost += dynamics.cost(state, action)
        state = dynamics.successor(state, action)
    return cost


def write_plan(dynamics: Dynamics, problem: Problem, plan: Sequence[bytes]) -> str:
    """In the format of the competitions."""
    names = {schema.action.predicate: name for name, schema in dynamics.domain.schemas.items()}
    steps = [" ".join([names[a.predicate], *map(str, a.args)]) for a in map(unpacked, plan)]
    kind = "general" if problem.has_costs else "unit"
    summary = f"; cost = {plan_cost(dynamics, problem, plan):.12g} ({kind} cost)\n"
    return "".join(f"({step})\n" for step in steps) + summary


def problem_of(plan_name: str, problems: Sequence[Problem]) -> Problem | None:
    """The problem that a plan file is named after, or else its folder."""
    path = PurePath(plan_name.lower())
    names = _undecorated(path.name)
    if _NAMELESS.fullmatch(path.name):
        if len(problems) == 1:
            return problems[0]
        names += [name for folder in path.parts[-2::-1] for name in _undecorated(folder)]
    for naming in (lambda problem: PurePath(problem.name.lower()).stem, lambda p: p.title):
        for name in names:
            if named := [problem for problem in problems if naming(problem) == name]:
                return _nearest(named, path, plan_name)
    return None


def _undecorated(name: str) -> list[str]:
    """`plan_p01.pddl_1.sol`, then ever shorter names, down to `p01`."""
    names = [name]
    for longer in names:
        names += {re.sub(each, "", longer) for each in _DECORATIONS}.difference(names)
    return sorted(names, key=lambda name: (-len(name), name))


def _nearest(named: Iterable[Problem], plan: PurePath, plan_name: str) -> Problem:
    """Of problems with one name, that whose path has the most folders in common with the plan's."""

    def shared(problem: Problem) -> int:
        return len(set(PurePath(problem.name.lower()).parent.parts) & set(plan.parent.parts))

    best, *others = sorted(named, key=shared, reverse=True)
    if others and shared(others[0]) == shared(best):
        raise InputError(
            f"{plan_name} could guide {best.name} or {others[0].name}; "
            "give each problem a name of its own"
        )
    return best
