"""The searches, held to shortest paths and to value iteration on random graphs."""

import math
from random import Random

import numpy as np
import pytest
from scipy.sparse import csgraph

from rrl.search.best_first import BestFirst
from rrl.search.relaxation import Links, Relaxation
from rrl.search.shortening import with_shortcuts, without_needless_steps
from rrl.search.space import Space
from rrl.search.stochastic import DEAD_END, Lrtdp

SIZE = 30


class Graph(Space):
    """An action names the node that it aims at, and the one that it may slip to. 0 is the goal."""

    def __init__(self, seed):
        rng = Random(seed)
        counts = rng.choices([0, 1, 2, 3], [1, 3, 6, 6], k=SIZE)
        self.edges = [[tuple(rng.sample(range(SIZE), 2)) for _ in range(n)] for n in counts]

    def actions(self, state):
        return self.edges[state]

    def successor(self, state, action):
        return action[0]

    def outcomes(self, state, action):
        return [(action[0], 0.9), (action[1], 0.1)]

    def is_goal(self, state):
        return state == 0

    def distances(self):
        links = np.zeros((SIZE, SIZE))
        for state, actions in enumerate(self.edges):
            links[state, [aim for aim, _ in actions]] = 1
        return csgraph.shortest_path(links)[:, 0]

    def reaches_goal(self, state, plan):
        for action in plan:
            assert action in self.edges[state]
            state = action[0]
        return state == 0


@pytest.mark.parametrize("seed", range(8))
def test_a_plan_is_found_just_where_there_is_one_and_a_star_finds_the_shortest(seed):
    graph = Graph(seed)
    for start, distance in enumerate(graph.distances()):
        greedy = BestFirst(graph, start, advice=lambda state: graph.edges[state][-1:])
        plan, shortest = greedy.run(math.inf), BestFirst(graph, start, weight=1).run(math.inf)
        if distance == math.inf:
            assert (plan, shortest, greedy.exhausted) == (None, None, True)
        else:
            assert graph.reaches_goal(start, plan)
            assert graph.reaches_goal(start, shortest)
            assert len(shortest) == distance


@pytest.mark.parametrize("shorten", [with_shortcuts, without_needless_steps])
def test_a_random_walk_gets_shorter_and_still_arrives(shorten):
    saved = 0
    for seed in range(60):
        graph, rng, walk, state = Graph(seed), Random(seed), [], 1
        while state and graph.edges[state] and len(walk) < 50:
            walk.append(rng.choice(graph.edges[state]))
            state = walk[-1][0]
        if state == 0:
            plan = shorten(graph, 1, walk)
            assert graph.reaches_goal(1, plan)
            saved += len(walk) - len(plan)
    assert saved > 20


@pytest.mark.parametrize("seed", range(6))
def test_dynamic_programming_agrees_with_value_iteration(seed):
    graph, values = Graph(seed), [0.0] * SIZE
    for _ in range(1500):
        for state in range(1, SIZE):
            costs = [1 + 0.9 * values[aim] + 0.1 * values[slip] for aim, slip in graph.edges[state]]
            values[state] = min([*costs, DEAD_END])
    solver = Lrtdp(graph)
    for state, value in enumerate(values):
        assert solver.solve(state, 10**6)
        assert solver.value(state) == pytest.approx(value, abs=0.5, rel=0.02)


def test_a_relaxed_plan_counts_a_shared_step_once():
    """Fact 0 gives 1, which gives each of the goals 2 and 3. Fact 4 leads nowhere."""
    operators = np.arange(4)
    needs, adds = Links(operators, np.array([0, 1, 1, 0])), Links(operators, np.array([1, 2, 3, 4]))
    relaxation = Relaxation(5, operators, needs, adds, np.array([2, 3]))
    assert relaxation.estimate(0b00001) == (3, [0])
    assert relaxation.estimate(0b00110) == (1, [2])
    assert relaxation.estimate(0b10100) == (math.inf, [])
    assert relaxation.applicable(0b00001) == [0, 3]
