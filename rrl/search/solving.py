"""A short plan within a budget: a greedy search for any plan, then A* for better ones."""

from collections.abc import Sequence

from rrl.search.best_first import BestFirst
from rrl.search.shortening import with_shortcuts, without_needless_steps
from rrl.search.space import InTime, Space, always

WEIGHTS = (2.0, 1.0)


def short_plan[State, Action](
    space: Space[State, Action], start: State, budget: float
) -> tuple[list[Action] | None, float]:
    """The plan, if one was found, and the work that it took."""
    greedy = BestFirst(space, start)
    if (plan := greedy.run(budget)) is None:
        return None, greedy.work
    plan, work = improved(space, start, plan, budget - greedy.work)
    return plan, greedy.work + work


def improved[State, Action](
    space: Space[State, Action],
    start: State,
    plan: Sequence[Action],
    budget: float,
    in_time: InTime = always,
) -> tuple[list[Action], float]:
    """Restarts with falling weights, as in Richter, Thayer and Ruml (ICAPS 2010)."""
    best, work = without_needless_steps(space, start, plan, in_time), 0.0
    for place, weight in enumerate(WEIGHTS):
        search = BestFirst(space, start, weight, bound=len(best))
        if (found := search.run((budget - work) / (len(WEIGHTS) - place), in_time)) is not None:
            best = without_needless_steps(space, start, found, in_time)
        work += search.work
    return with_shortcuts(space, start, best, in_time), work
