"""Drops the needless steps of a plan, after Nakhost and Müller (ICAPS 2010)."""

from collections.abc import Sequence

from rrl.search.space import InTime, Space, always

MAX_NEIGHBOURS = 30_000  # of all a plan's states together, in the look for shortcuts


def without_needless_steps[State, Action](
    space: Space[State, Action],
    start: State,
    plan: Sequence[Action],
    in_time: InTime = always,
) -> list[Action]:
    """Leaves out each action, with those that then are not legal, if the goal is still reached.
    The first of those may have a stand-in."""
    plan, state, place = list(plan), start, 0
    needed = space.indispensable(start, plan)
    while place < len(plan) and in_time():
        rest = None if place in needed else _rest_without(space, state, plan, place, needed)
        if rest is None:
            state, place = space.successor(state, plan[place]), place + 1
        else:
            plan[place:] = rest
            needed = space.indispensable(start, plan)
    return plan


def _rest_without[State, Action](
    space: Space[State, Action], state: State, plan: list[Action], dropped: int, needed: set[int]
) -> list[Action] | None:
    kept, may_replace = [], True
    for place in range(dropped + 1, len(plan)):
        action: Action | None = plan[place]
        if not space.is_legal(state, plan[place]):
            action = space.stand_in(state, plan[place], plan[dropped]) if may_replace else None
            may_replace = False
        if action is not None:
            kept.append(action)
            state = space.successor(state, action)
        elif place in needed:
            return None
    return kept if space.is_goal(state) else None


def with_shortcuts[State, Action](
    space: Space[State, Action], start: State, plan: Sequence[Action], in_time: InTime = always
) -> list[Action]:
    """The shortest plan among the states near those of this one."""
    states = [start]
    for action in plan:
        states.append(space.successor(states[-1], action))
    links = {
        state: {after: action}
        for state, after, action in zip(states, states[1:], plan, strict=False)
    }
    known, budget = set(states), min(MAX_NEIGHBOURS, 500 * len(plan))
    for state in states:  # it grows, so neighbours have their turn after the plan's own states
        if (budget := budget - len(actions := space.actions(state))) < 0 or not in_time():
            break
        for action in actions:
            after = space.successor(state, action)
            links.setdefault(state, {}).setdefault(after, action)
            if after not in known:
                known.add(after)
                states.append(after)
    paths: dict[State, tuple[State, Action] | None] = {start: None}
    reached = [start]
    for state in reached:
        if space.is_goal(state):
            break
        for after, action in links.get(state, {}).items():
            if after not in paths:
                paths[after] = state, action
                reached.append(after)
    shortest = []
    while link := paths[state]:
        state = link[0]
        shortest.append(link[1])
    return shortest[::-1]
