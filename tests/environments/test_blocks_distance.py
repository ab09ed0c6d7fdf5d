from random import Random

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from rrl.environments.blocks.distance import BlocksDistance
from rrl.environments.blocks.world import GOALS, Blocks, State
from rrl.errors import InputError
from rrl.logic.facts import example
from tests import naive

PENALTY = 2.5
WORLD = Blocks(Blocks.Settings(type="blocks"))


def random_move(rng, most_blocks):
    """A state with any number of stacks and any goal, and one of its moves."""
    names = [f"b{number}" for number in range(rng.randint(2, most_blocks))]
    stacks, flatness = [], rng.random()
    for name in rng.sample(names, len(names)):
        if not stacks or rng.random() < flatness:
            stacks.append(())
        stacks[-1] += (name,)
    state = State(tuple(stacks), tuple(rng.sample(names, rng.choice(list(GOALS.values())))))
    return state, rng.choice(WORLD.actions(state))


def points_of(metric, moves):
    return metric.points([example(WORLD.facts(state), move) for state, move in moves])


def described(state, move):
    """The stacks, with each block as its set of roles, and the coincidences among the roles."""
    roles = dict(zip(("moved", "destination", "a", "b"), move[1:] + state.named, strict=False))
    stacks = [
        [{role for role in roles if roles[role] == block} for block in stack]
        for stack in state.stacks
    ]
    places = roles | {"floor": "floor"}
    pairs = [(one, other) for one in ("moved", "destination") for other in ("a", "b", "floor")]
    return stacks, {(one, other) for one, other in pairs if places[one] == places.get(other)}


def distance_by_assignment(first, second):
    (own, own_coincidences), (other, other_coincidences) = described(*first), described(*second)
    rows, columns = own + [[]] * len(other), other + [[]] * len(own)
    costs = np.array([[naive.edit_distance(row, column) for column in columns] for row in rows])
    mismatches = len(own_coincidences ^ other_coincidences)
    return costs[linear_sum_assignment(costs)].sum() + PENALTY * mismatches


@pytest.mark.parametrize(("most_blocks", "count"), [(4, 25), (10, 25), (25, 10), (110, 4)])
def test_agrees_with_scipys_assignment_solver(most_blocks, count):
    rng, metric = Random(most_blocks), BlocksDistance(PENALTY)
    moves = [random_move(rng, most_blocks) for _ in range(count)]
    points = points_of(metric, moves)
    expected = [[distance_by_assignment(one, other) for other in moves] for one in moves]
    assert metric.distances(points, points).tolist() == expected


def test_is_a_metric():
    rng, metric = Random(0), BlocksDistance(PENALTY)
    points = points_of(metric, [random_move(rng, rng.choice([4, 12])) for _ in range(200)])
    distances = metric.distances(points, points)
    assert np.array_equal(distances, distances.T)
    assert np.array_equal(distances == 0, (points[:, None] == points).all(axis=2))
    for between in distances:
        assert (distances <= between[:, None] + between).all()


def test_names_and_the_order_of_facts_do_not_count():
    rng, metric = Random(1), BlocksDistance(PENALTY)
    for _ in range(100):
        state, move = random_move(rng, 12)
        blocks = [block for stack in state.stacks for block in stack]
        names = dict(zip(blocks, rng.sample(blocks, len(blocks)), strict=True))
        action, *facts = (
            tuple(names.get(word, word) for word in fact) for fact in [move, *WORLD.facts(state)]
        )
        rng.shuffle(facts)
        original = points_of(metric, [(state, move)])
        assert metric.distances(metric.points([example(facts, action)]), original) == 0


def test_handicaps_keep_each_rows_least_sum():
    rng, metric = Random(2), BlocksDistance(PENALTY)
    points = points_of(metric, [random_move(rng, 10) for _ in range(400)])
    queries, stored = points[:100], points[100:]
    handicaps = np.array([rng.uniform(-10, 0) for _ in stored])
    pruned = metric.distances(queries, stored, handicaps)
    full = metric.distances(queries, stored)
    assert np.array_equal((pruned + handicaps).min(axis=1), (full + handicaps).min(axis=1))
    assert np.isinf(pruned).mean() > 0.5


def test_a_case_worked_by_hand():
    """One more block under the moved one, and only the second move's destination is B."""
    first = State((("a",), ("b",), ("c",)), ("a", "b")), ("move", "a", "c")
    second = State((("d", "a"), ("b",), ("c",)), ("a", "b")), ("move", "a", "b")
    metric = BlocksDistance(PENALTY)
    points = points_of(metric, [first, second])
    assert metric.distances(points, points)[0, 1] == 1 + 2 + PENALTY


@pytest.mark.parametrize(
    ("facts", "action"),
    [
        (["on(a,b)", "on(b,a)"], "move(a,floor)"),
        (["on(a,floor)", "on(b,a)", "on(a,b)"], "move(a,floor)"),
        (["on(a,floor)", "on(b,a)", "on(c,a)"], "move(b,c)"),
        (["on(a,floor)", "on(b,floor)"], "lift(a)"),
    ],
)
def test_refuses_what_is_no_blocks_world(facts, action):
    with pytest.raises(InputError, match="not those of a blocks world"):
        BlocksDistance(PENALTY).points([example(facts, action)])
