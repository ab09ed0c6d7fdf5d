"""TG's splits and TgR's operators."""

from random import Random

import numpy as np
import pytest
from scipy.stats import f_oneway

from rrl import TG, TgR
from rrl.datasets.bongard.stream import Bongard, scene
from rrl.logic.facts import as_term, example
from rrl.logic.parser import parse_term
from rrl.logic.terms import Var, conjunction, variables
from tests import naive

BIAS = Bongard(Bongard.Settings(type="bongard")).bias()
A, B = "triangle(X), in(X,Y), circle(Y)", "circle(X), in(X,Y), triangle(Y)"


def labelled(concept, count, rng):
    scenes, goal = [scene(rng) for _ in range(count)], parse_term(concept)
    return scenes, [float(naive.holds(goal, list(map(as_term, each)))) for each in scenes]


def accuracy(learner, concept, rng):
    scenes, labels = labelled(concept, 300, rng)
    return np.mean((learner.predict_many(scenes) > 0.5) == labels)


def test_tg_learns_a_concept_that_needs_a_new_variable_and_backtracking():
    tg, rng = TG(BIAS, min_samples=50), Random(0)
    tg.learn_many(*labelled(A, 3000, rng))
    assert accuracy(tg, A, rng) == 1
    decoy = ["triangle(a)", "triangle(b)", "in(a,b)", "triangle(c)", "circle(d)"]
    assert tg.predict_one(decoy) < 0.1
    assert tg.predict_one([*decoy, "in(c,d)"]) > 0.9


@pytest.mark.parametrize("seed", range(10))
def test_tg_splits_when_and_where_an_analysis_of_variance_says(seed):
    rng, names = np.random.default_rng(seed), ["p", "q", "r"]
    truths = rng.random((400, 3)) < 0.5
    targets = truths @ rng.normal(0.5, 0.2, 3) + rng.normal(size=400)
    tg = TG("".join(f"rmode({name}).\n" for name in names), min_samples=20)
    for seen, (row, target) in enumerate(zip(truths, targets, strict=True), 1):
        tg.learn_one(np.compress(row, names).tolist(), target)
        if seen >= 20:
            so_far = targets[:seen]
            odds = [f_oneway(so_far[side], so_far[~side]).pvalue for side in truths[:seen].T]
            assert tg.size().leaves == 1 + (min(odds) < 0.001)
            if min(odds) < 0.001:
                break
    best = np.argmin(odds)
    side = truths[:seen, best]
    means = [so_far[side].mean(), so_far[~side].mean()]
    assert tg.predict_many([[names[best]], []]) == pytest.approx(means)


@pytest.mark.parametrize("learner", [TG, TgR])
def test_trees_keep_within_their_limit(learner):
    tree = learner(BIAS, min_samples=10, max_nodes=5)
    tree.learn_many(*labelled(A, 2000, Random(0)))
    assert tree.size().nodes == 5


def test_tgr_follows_a_drift_with_a_small_tree_and_counts_its_operators():
    tgr, rng = TgR(BIAS), Random(0)
    for concept in (A, B, A, B):
        tgr.learn_many(*labelled(concept, 1500, rng))
        assert accuracy(tgr, concept, rng) >= 0.99
    assert tgr.size().nodes <= 20
    assert all(tgr.counters()[name] for name in ("leaf_splits", "revisions", "subtree_prunings"))
    assert sum(tgr.shown().summary(leaf)[1] for leaf in tgr.tree.leaves()) == 6000


def test_tgr_builds_a_deep_tree_while_nothing_changes_and_drops_it_when_all_does():
    tgr, rng, deep = TgR(BIAS), Random(0), "triangle(X), in(X,Y), in(Y,Z), triangle(Z)"
    for concept, count in ((deep, 3000), (B, 600)):
        tgr.learn_many(*labelled(concept, count, rng))
        assert accuracy(tgr, concept, rng) >= 0.98
    tgr.learn_many(*labelled("true", 2000, rng))
    assert tgr.size().leaves == 1


def test_a_robust_tree_does_not_split_for_a_few_outliers():
    rng = np.random.default_rng(0)
    facts = [["rare"] if n % 150 == 7 else [] for n in range(450)]
    targets = [50 if own else rng.normal() for own in facts]
    trees = [TG("rmode(rare).", robust=robust) for robust in (False, True)]
    for tree in trees:
        tree.learn_many(facts, targets)
    assert [tree.size().leaves for tree in trees] == [2, 1]


def operate(tgr, rng):
    """Applies one operator at random, and gives each new leaf a value of its own."""
    node = rng.choice(tgr.tree.nodes())
    test = rng.choice(tgr.tree.candidates(node))
    if not node.children:
        for leaf in tgr.tree.split(node, test):
            tgr._begin(leaf, rng.random(), 1)
    elif rng.random() < 0.3:
        tgr.prune(node)
    else:
        tgr.revise(node, test)


def naive_leaf(node, facts):
    path = []
    while node.test:
        yes, no = node.children
        goal = yes.scope.path[-1]
        holds = naive.holds(conjunction([*path, goal]), facts)
        node, path = (yes, [*path, goal]) if holds else (no, path)
    return node.id


@pytest.mark.parametrize("seed", range(10))
def test_after_any_operators_each_variable_is_in_scope(seed):
    tgr, rng = TgR(BIAS, max_nodes=60), Random(seed)
    scenes = [list(map(as_term, scene(rng))) for _ in range(15)]

    def check(node, known):
        if node.test:
            used = set(variables(node.test.goal))
            assert {v for v in used if not v.name.startswith("_")} <= known
            yes, no = node.children
            new = set(variables(yes.scope.path[-1])) - used
            assert not new & known
            check(yes, known | new)
            check(no, known)

    for _ in range(40):
        operate(tgr, rng)
        (root,) = tgr.tree.roots
        check(root, set())
        reached = tgr.tree.route(list(map(example, scenes))).tolist()
        assert reached == [naive_leaf(root, facts) for facts in scenes]


@pytest.mark.parametrize("seed", range(10))
def test_a_revision_free_of_variables_from_above_changes_no_prediction(seed):
    tgr, rng = TgR(BIAS, max_nodes=200), Random(seed)
    scenes, revisions = [example(scene(rng)) for _ in range(200)], 0
    for _ in range(40):
        operate(tgr, rng)
        node, before = rng.choice(tgr.tree.nodes()), tgr.predict(scenes)
        above: set[Var] = set(node.scope.introduced)
        free = [t for t in tgr.tree.candidates(node) if above.isdisjoint(variables(t.goal))]
        if node.children and free:
            revisions += tgr.revise(node, rng.choice(free))
            assert tgr.predict(scenes).tolist() == before.tolist()
    assert revisions
