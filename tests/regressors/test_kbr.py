"""KBR against a dense solve, and its kernel against the product graph."""

import itertools
import math
from random import Random

import numpy as np
import pytest

from rrl import KBR, Bias, example
from rrl.regressors.walks import WalkDistance


def random_graph(rng):
    objects = [f"o{n}" for n in range(rng.randint(1, 4))]
    facts = [(colour, one) for one in objects for colour in ("red", "big") if rng.random() < 0.5]
    pairs = itertools.product(("near", "on"), itertools.permutations(objects, 2))
    return facts + [(name, *pair) for name, pair in pairs if rng.random() < 0.3]


def product_graph_kernel(first, second, length, beta, directed):
    def vertices(facts):
        objects = {one for fact in facts for one in fact[1:]}
        return {one: {fact[0] for fact in facts if fact[1:] == (one,)} for one in objects}

    def edges(facts, source, target):
        forward = {(fact[0], "forward") for fact in facts if fact[1:] == (source, target)}
        back = {(fact[0], "back") for fact in facts if fact[1:] == (target, source)}
        return forward if directed else forward | back

    both = itertools.product(vertices(first).items(), vertices(second).items())
    pairs = [(one, other) for (one, label), (other, same) in both if label == same]
    adjacency = np.zeros((len(pairs), len(pairs)))
    for (i, (a, b)), (j, (c, d)) in itertools.product(enumerate(pairs), repeat=2):
        adjacency[i, j] = len(edges(first, a, c) & edges(second, b, d))
    weights = [beta**k / math.factorial(k) for k in range(length + 1)]
    walks = [np.linalg.matrix_power(adjacency, k).sum() for k in range(length + 1)]
    return np.average(walks, weights=weights)


@pytest.mark.parametrize("directed", [False, True])
@pytest.mark.parametrize("length", [0, 1, 4])
def test_the_kernel_counts_the_walks_of_the_product_graph(length, directed):
    rng, walks = Random(length), WalkDistance(Bias(""), length, 1.5, directed)
    graphs = [random_graph(rng) for _ in range(20)]
    k = np.array(
        [[product_graph_kernel(x, y, length, 1.5, directed) for y in graphs] for x in graphs]
    )
    points = walks.points(list(map(example, graphs)))
    expected = k.diagonal()[:, None] - 2 * k + k.diagonal()
    assert walks.squared_distances(points, points) == pytest.approx(expected, abs=1e-8)


@pytest.mark.parametrize("settings", [{"rho": 0.1}, {}, {"max_examples": 20}])
def test_predictions_are_those_of_a_dense_solve_at_every_step(settings):
    kbr, rng = KBR(noise=0.02, **settings), Random(0)
    queries = [example(random_graph(rng)) for _ in range(10)]

    def covariances(some, others):
        squared = kbr.metric.squared_distances(kbr.metric.points(some), kbr.metric.points(others))
        return np.exp(-kbr.rho * squared)

    for _ in range(40):
        count = rng.randint(1, 3)
        kbr.learn_many([random_graph(rng) for _ in range(count)], [rng.random()] * count)
        stored, targets = kbr.store.examples, kbr.store.values - kbr.prior_mean
        solved = np.linalg.solve(covariances(stored, stored) + 0.02 * np.eye(len(stored)), targets)
        expected = covariances(queries, stored) @ solved + kbr.prior_mean
        assert kbr.predict_many(queries) == pytest.approx(expected)
        assert len(stored) <= kbr.settings.max_examples
