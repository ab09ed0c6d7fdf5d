"""The FF heuristic (Hoffmann and Nebel, JAIR 2001): the length of a plan that ignores deletes."""

import math
from typing import NamedTuple

import numpy as np

from rrl.compilation import Flags, Ints, lean_kernel


class Links(NamedTuple):
    """Pairs of an operator's number and a fact's."""

    operators: Ints
    facts: Ints


class Relaxation:
    """Operators need some facts and add others. Each belongs to an action, which may have several.

    A set of facts is an integer, with a bit for each.
    """

    def __init__(self, facts: int, actions: Ints, needs: Links, adds: Links, goals: Ints) -> None:
        operators = len(actions)
        self.size = facts + len(needs.facts) + len(adds.facts)
        self._bytes = facts // 8 + 1
        self._need_counts = np.bincount(needs.operators, minlength=operators)
        self._free = np.flatnonzero(self._need_counts == 0)
        self._needs = _rows(needs.operators, needs.facts, operators)
        self._adds = _rows(adds.operators, adds.facts, operators)
        self._users = _rows(needs.facts, needs.operators, facts)
        self._actions, self._goals = actions, goals
        self._by_fact = np.zeros((5, facts + 1), np.int64)
        self._by_operator = np.zeros((3, operators + 1), np.int64)
        self._found = np.zeros(operators + 1, np.int64)

    def estimate(self, state: int) -> tuple[float, list[int]]:
        """The relaxed plan's length, and those of its actions that can come first."""
        steps = _relaxed_plan(
            self._bits(state),
            self._goals,
            self._free,
            self._need_counts,
            self._users,
            self._needs,
            self._adds,
            self._actions,
            self._by_fact,
            self._by_operator,
            self._found,
        )
        return (math.inf, []) if steps < 0 else (steps, self._actions_found())

    def applicable(self, state: int) -> list[int]:
        """The actions of the operators whose needs are met."""
        _applicable(self._bits(state), self._needs, self._actions, self._found)
        return self._actions_found()

    def _bits(self, state: int) -> Flags:
        return np.frombuffer(state.to_bytes(self._bytes, "little"), np.uint8)

    def _actions_found(self) -> list[int]:
        found: list[int] = self._found[1 : 1 + self._found[0]].tolist()
        return found


def _rows(keys: Ints, values: Ints, count: int) -> Ints:
    """One array in which the values of a key lie at the places from `[key]` to `[key + 1]`."""
    ends = np.cumsum(np.bincount(keys, minlength=count))
    starts = np.concatenate([[0], ends]) + count + 1
    return np.concatenate([starts, values[np.argsort(keys, kind="stable")]])


@lean_kernel
def _applicable(bits: Flags, needs: Ints, actions: Ints, found: Ints) -> None:
    found[0] = 0
    for operator in range(len(actions)):
        for place in range(needs[operator], needs[operator + 1]):
            if not bits[needs[place] >> 3] >> (needs[place] & 7) & 1:
                break
        else:
            found[0] += 1
            found[found[0]] = actions[operator]


@lean_kernel
def _relaxed_plan(
    bits: Flags,
    goals: Ints,
    free: Ints,
    need_counts: Ints,
    users: Ints,
    needs: Ints,
    adds: Ints,
    actions: Ints,
    by_fact: Ints,
    by_operator: Ints,
    found: Ints,
) -> int:
    """Reaches facts layer by layer, then collects their cheapest supporters back from the goals.
    Returns -1 if some goal is out of reach."""
    layer, cost, supporter, wanted, queue = (
        by_fact[0],
        by_fact[1],
        by_fact[2],
        by_fact[3],
        by_fact[4],
    )
    missing, total, counted = by_operator[0], by_operator[1], by_operator[2]
    for operator in range(len(actions)):
        missing[operator], total[operator], counted[operator] = need_counts[operator], 1, 0
    end = unmet = 0
    for fact in range(len(layer) - 1):
        layer[fact], cost[fact], wanted[fact] = -1, 0, 0
        if bits[fact >> 3] >> (fact & 7) & 1:
            layer[fact], queue[end] = 0, fact
            end += 1
    for fact in goals:
        wanted[fact] = 1
        unmet += layer[fact] < 0
    for operator in free:
        end, unmet = _apply(operator, 1, 1, adds, by_fact, end, unmet)
    head = depth = 0
    while head < end and (unmet or layer[queue[head]] == depth):
        fact = queue[head]
        head, depth = head + 1, layer[fact]
        for place in range(users[fact], users[fact + 1]):
            operator = users[place]
            missing[operator] -= 1
            total[operator] += cost[fact]
            if missing[operator] == 0:
                end, unmet = _apply(operator, depth + 1, total[operator], adds, by_fact, end, unmet)
    if unmet:
        return -1
    steps = found[0] = 0
    for place in range(end - 1, -1, -1):  # what a supporter needs was reached before what it adds
        fact = queue[place]
        if wanted[fact] and layer[fact] > 0:
            operator = supporter[fact]
            for need in range(needs[operator], needs[operator + 1]):
                wanted[needs[need]] = 1
            action = actions[operator]
            steps += counted[action] == 0
            if layer[fact] == 1 and counted[action] < 2:
                found[0] += 1
                found[found[0]] = action
            counted[action] = 2 if layer[fact] == 1 else 1
    return steps


@lean_kernel
def _apply(
    operator: int, depth: int, price: int, adds: Ints, by_fact: Ints, end: int, unmet: int
) -> tuple[int, int]:
    layer, cost, supporter, wanted, queue = (
        by_fact[0],
        by_fact[1],
        by_fact[2],
        by_fact[3],
        by_fact[4],
    )
    price = min(price, 2**40)  # sums can double with each layer
    for place in range(adds[operator], adds[operator + 1]):
        fact = adds[place]
        if layer[fact] < 0:
            layer[fact], cost[fact], supporter[fact], queue[end] = depth, price, operator, fact
            end, unmet = end + 1, unmet - wanted[fact]
        elif layer[fact] == depth and price < cost[fact]:
            cost[fact], supporter[fact] = price, operator
    return end, unmet
