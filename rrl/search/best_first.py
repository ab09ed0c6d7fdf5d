"""Best-first search that evaluates a state only when it is taken from a queue, with further queues
for preferred actions (Richter and Helmert, ICAPS 2009) and for novel states (Lipovetzky and
Geffner, AAAI 2017)."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from rrl.search.space import Estimate, InTime, Space, always

BOOST = 1000  # extra turns of the preferred queues, each time that a state seems nearer the goal
MAX_SEEDS = 60  # the states of a given path that are evaluated


class _Visit(NamedTuple):
    state: Any
    depth: int
    parent: _Visit | None = None
    action: Any = None

    def path(self) -> list[Any]:
        actions, visit = [], self
        while visit.parent:
            actions.append(visit.action)
            visit = visit.parent
        return actions[::-1]


class _Queue:
    """An entry stands for all the actions still to be tried in one state."""

    def __init__(self) -> None:
        self.entries: list[tuple[float, float, int, _Visit, Iterator[Any]]] = []
        self.turns = 0
        self._order = itertools.count()

    def push(self, rank: float, tie: float, visit: _Visit, actions: Iterable[Any]) -> None:
        heapq.heappush(self.entries, (rank, tie, next(self._order), visit, iter(actions)))

    def pop(self) -> tuple[_Visit, Any] | None:
        while self.entries:
            visit, actions = self.entries[0][3:]
            for action in actions:
                return visit, action
            heapq.heappop(self.entries)
        return None


class BestFirst[State, Action]:
    """Greedy, unless a `weight` makes it weighted A*. It looks for plans shorter than `bound`.

    `advice` gives a policy's action in a state, which is then preferred.
    """

    def __init__(
        self,
        space: Space[State, Action],
        start: State,
        weight: float | None = None,
        bound: float = math.inf,
        advice: Callable[[State], Iterable[Action]] | None = None,
    ) -> None:
        self.space, self.weight, self.bound, self.advice = space, weight, bound, advice
        self.plan: list[Action] | None = None
        self.exhausted = False
        self.work = 0.0
        self.depths = {start: 0}
        self._queues = self._helpful, self._advised, self._all, self._novel = [
            _Queue() for _ in range(4)
        ]
        self._reopens = weight is not None or bound < math.inf
        self.nearest = math.inf  # the least estimate so far
        self._facts_seen: dict[float, int] = {}
        self._root = _Visit(start, 0)
        self._open(self._root)

    def run(self, budget: float, in_time: InTime = always) -> list[Action] | None:
        """Goes on until it has a plan, has tried everything, or has done this much more work."""
        limit, depths, space = self.work + budget, self.depths, self.space
        while self.plan is None and self.work < limit and in_time():
            if not (popped := self._pop()):
                self.exhausted = True
                break
            parent, action = popped
            state, depth = space.successor(parent.state, action), parent.depth + 1
            self.work += space.price / 8
            if state not in depths or (self._reopens and depth < depths[state]):
                depths[state] = depth
                self._open(_Visit(state, depth, parent, action))
        return self.plan

    def seed(self, path: Sequence[Action], in_time: InTime = always) -> None:
        """Lets the search go on from states along a path that stops short of the goal."""
        visit, stride = self._root, 1 + len(path) // MAX_SEEDS
        for action in path:
            visit = _Visit(
                self.space.successor(visit.state, action), visit.depth + 1, visit, action
            )
            if (
                (len(path) - visit.depth) % stride == 0
                and visit.state not in self.depths
                and in_time()
            ):
                self.depths[visit.state] = visit.depth
                self._open(visit)

    def _pop(self) -> tuple[_Visit, Action] | None:
        if self.weight is not None:
            return self._all.pop()
        for queue in sorted(self._queues, key=lambda queue: queue.turns):
            if popped := queue.pop():
                queue.turns += 1
                return popped
        return None

    def _open(self, visit: _Visit) -> None:
        if self.space.is_goal(visit.state):
            self.plan = visit.path()
            return
        if visit.depth + 1 >= self.bound:
            return
        self.work += self.space.price
        estimate = self.space.estimate(visit.state)
        steps, helpful, _ = estimate
        if steps == math.inf:
            return
        if self.weight is None:
            self._open_greedily(visit, estimate)
        elif visit.depth + steps <= self.bound:
            # A helpful action is expected to bring the goal a step nearer, and any other not to.
            for left, actions in ((steps - 1, helpful), (steps, self._actions(visit))):
                self._all.push(visit.depth + self.weight * left, left, visit, actions)

    def _open_greedily(self, visit: _Visit, estimate: Estimate[Action]) -> None:
        steps, helpful, facts = estimate
        if steps < self.nearest:
            self.nearest = steps
            self._helpful.turns = self._advised.turns = self._all.turns - BOOST
        self._all.push(steps, 0, visit, self._actions(visit))
        if helpful:
            self._helpful.push(steps, 0, visit, helpful)
        if self.advice:
            self._advised.push(steps, -visit.depth, visit, self._advised_actions(visit))
        seen = self._facts_seen.get(steps, 0)
        if facts | seen != seen:
            self._facts_seen[steps] = facts | seen
            self._novel.push(steps, 0, visit, itertools.chain(helpful, self._actions(visit)))

    def _actions(self, visit: _Visit) -> Iterator[Action]:
        """Listed only when their turn comes, which for most states it never does."""
        yield from self.space.actions(visit.state)

    def _advised_actions(self, visit: _Visit) -> Iterator[Action]:
        assert self.advice
        yield from self.advice(visit.state)
