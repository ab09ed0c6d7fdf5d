"""The goals that the compiler knows, and the order in which to solve them."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

from rrl.logic.terms import Term, Value, Var, variables


@dataclass(eq=False, slots=True)
class Lookup:
    """A literal to be found among stored facts, given or derived."""

    term: Term
    variables: frozenset[Var]
    where: str


class Element(Lookup):
    """`member/2`: a lookup among the items of all lists, which waits until it has its list."""

    __slots__ = ()


@dataclass(eq=False, slots=True)
class Comparison:
    term: Term
    variables: frozenset[Var]
    where: str


@dataclass(eq=False, slots=True)
class Negation:
    term: Term
    variables: frozenset[Var]  # those shared with the outside
    where: str
    goals: list[Goal]


@dataclass(eq=False, slots=True)
class Choice:
    term: Term
    variables: frozenset[Var]
    where: str
    branches: list[list[Goal]]


@dataclass(eq=False, slots=True)
class Count:
    term: Term
    variables: frozenset[Var]  # those shared with the outside, and the result
    where: str
    goals: list[Goal]
    counted: frozenset[Var]
    result: Var
    amount: Value = 1  # that each answer adds


type Goal = Lookup | Comparison | Negation | Choice | Count


def variables_of(goals: Sequence[Goal]) -> frozenset[Var]:
    return frozenset().union(*[goal.variables for goal in goals])


def linked(sets: Sequence[Set[Var]]) -> list[list[int]]:
    """The places of the sets, grouped so that no two groups share a variable."""
    groups: dict[int, list[int]] = {}
    group_of: dict[Var, int] = {}
    for place, members in enumerate(sets):
        joined = [place]
        for group in {group_of[variable] for variable in members if variable in group_of}:
            joined += groups.pop(group)
        groups[place] = joined
        for member in joined:
            group_of.update(dict.fromkeys(sets[member], place))
    return sorted(sorted(group) for group in groups.values())


def unconnected_parts(goals: Sequence[Goal], bound: Set[Var]) -> list[list[Goal]]:
    """Parts that share no free variable, so that failure in one need not retry another."""
    if len(goals) == 1:
        return [list(goals)]
    groups = linked([goal.variables - bound for goal in goals])
    return [[goals[place] for place in group] for group in groups]


def smallest_parts_first(goals: Sequence[Goal], bound: Set[Var]) -> list[list[Goal]]:
    parts = unconnected_parts(goals, bound)
    if len(parts) > 1:
        parts.sort(key=lambda part: (len(part), breadth(part[0], bound)))
    return parts


def is_ready(goal: Goal, bound: Set[Var], wanted: Set[Var]) -> bool:
    """Whether the goal can run now, and will bind those of its variables that are wanted."""
    if isinstance(goal, Element):
        return bound >= set(variables(goal.term.args[1]))
    if isinstance(goal, Lookup) or goal.variables <= bound:
        return True
    if isinstance(goal, Choice):
        outputs = goal.variables & wanted
        return all(_is_solvable(branch, bound, outputs) for branch in goal.branches)
    if isinstance(goal, Count):
        return goal.variables - bound == {goal.result}
    if isinstance(goal, Comparison):
        left, right = (bound >= set(variables(side)) for side in goal.term.args)
        return (goal.term.name == "=" and left) or (goal.term.name in ("=", "is") and right)
    return False


def _is_solvable(goals: Sequence[Goal], bound: Set[Var], wanted: Set[Var]) -> bool:
    all_run = len(in_order(goals, bound, wanted)) == len(goals)
    return all_run and wanted <= bound | variables_of(goals)


def in_order(
    goals: Sequence[Goal], bound: Set[Var], wanted: Set[Var]
) -> list[tuple[Goal, Set[Var], Set[Var]]]:
    """As many of the goals as can run, each with what is bound before it and wanted after it."""
    steps: list[tuple[Goal, Set[Var], Set[Var]]] = []
    rest = list(goals)
    while goal := next_goal(rest, bound, wanted):
        rest.remove(goal)
        steps.append((goal, bound, wanted | variables_of(rest)))
        bound = bound | goal.variables
    return steps


def next_goal(goals: Sequence[Goal], bound: Set[Var], wanted: Set[Var]) -> Goal | None:
    """The ready goal that is likely to have the fewest solutions; the first among equals."""
    for goal in sorted(goals, key=lambda goal: breadth(goal, bound)):
        if isinstance(goal, Choice):
            others = variables_of([other for other in goals if other is not goal])
            if is_ready(goal, bound, wanted | others):
                return goal
        elif is_ready(goal, bound, wanted):
            return goal
    return None


def breadth(goal: Goal, bound: Set[Var]) -> tuple[int, int]:
    """Ranks checks before lookups with a known argument, and those before whole scans."""
    free = len(goal.variables - bound)
    if isinstance(goal, Comparison):
        return 0, 0
    if isinstance(goal, Lookup) and free:
        return (2 if free < len(goal.term.args) else 3), free
    return (4, free) if isinstance(goal, Choice) and free else (1, not isinstance(goal, Lookup))
