"""The order of a plan's steps is often arbitrary (Bäckström, JAIR 1998)."""

from collections.abc import Sequence
from itertools import accumulate

from rrl.search.space import Space

LOOK_AHEAD = 60  # steps


def could_come_first[State, Action](
    space: Space[State, Action], start: State, plan: Sequence[Action]
) -> list[Action]:
    """The steps that can be moved to the front, with the rest of the plan working as before."""
    plan = plan[:LOOK_AHEAD]
    states = list(accumulate(plan, space.successor, initial=start))
    return [
        action
        for place, action in enumerate(plan)
        if action not in plan[:place]
        and _leads(space, start, [action, *plan[:place]], states[place + 1])
    ]


def _leads[State, Action](
    space: Space[State, Action], state: State, actions: list[Action], end: State
) -> bool:
    for action in actions:
        if not space.is_legal(state, action):
            return False
        state = space.successor(state, action)
    return state == end
