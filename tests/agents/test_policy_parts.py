"""The policy agent's parts, each held to a naive reckoning."""

from itertools import combinations, permutations
from random import Random

import numpy as np
import pytest

from rrl.agents.policy.boosting import Ensemble
from rrl.agents.policy.contest import Contest, Entrant, lead
from rrl.agents.policy.induction import Choices, Induction, Rule
from rrl.agents.policy.memory import Memory
from rrl.agents.policy.pool import Pool
from rrl.agents.policy.sampling import priority_sample
from rrl.agents.policy.starts import Starts, Trial
from rrl.environments.base import Episode, Step
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, pack
from rrl.logic.parser import parse_term


def naive_choices(rules, table):
    for rule in rules:
        if met := [row for row, truths in enumerate(table) if truths[list(rule.conditions)].all()]:
            return met
    return list(range(len(table)))


def induction_of(tables, regrets, price):
    states, width, columns = tables.shape
    rows = np.repeat(np.arange(states), width), np.ones(states * width), regrets.ravel()
    choices = Choices(*rows, tables.reshape(-1, columns), np.ones(columns))
    induction = Induction([choices], np.ones(states), max_rules=6, beam=3)
    induction.price = price
    return induction


@pytest.mark.parametrize("seed", range(5))
def test_a_list_that_chooses_without_regret_is_found(seed):
    rng = np.random.default_rng(seed)
    tables = (rng.random((300, 4, 20)) < 0.3).astype(np.uint8)
    hidden = [Rule(0, tuple(rng.choice(20, size, replace=False).tolist())) for size in (2, 2, 1)]
    regrets = np.ones(tables.shape[:2])
    for table, own in zip(tables, regrets, strict=True):
        own[naive_choices(hidden, table)] = 0
    induction = induction_of(tables, regrets, price=0.5)
    found = induction.improve(induction.cover(0.15))
    assert [set(rule.conditions) for rule in found] == [set(rule.conditions) for rule in hidden]


def test_a_lists_regret_is_the_mean_over_its_first_rules_choices():
    rng = np.random.default_rng(0)
    tables, regrets = rng.integers(2, size=(30, 3, 4), dtype=np.uint8), rng.random((30, 3))
    induction = induction_of(tables, regrets, price=1)
    for rules in permutations([Rule(0, pair) for pair in combinations(range(4), 2)], 2):
        naive = [
            own[naive_choices(rules, it)].mean() for it, own in zip(tables, regrets, strict=True)
        ]
        assert induction.regret(rules) == pytest.approx(sum(naive))


def test_boosting_finds_a_conjunction_among_noise():
    rng = np.random.default_rng(0)
    table = rng.integers(2, size=(4000, 30), dtype=np.uint8)
    truth = 2.0 * (table[:, 3] & table[:, 7]) - table[:, 11]
    targets, kinds = truth + rng.normal(size=4000), np.zeros(4000, np.int64)
    trees, scores = Ensemble(4, 1.0), np.zeros(4000)
    for _ in range(8):
        before, errors = len(trees), targets - scores
        trees.grow(table, np.arange(4000), 0, errors, np.ones(4000), np.full(30, 12.0), 0.5, [])
        trees.predict(table, kinds, scores, before)
    assert np.abs(scores - truth).mean() < 0.06


def test_priority_sampling_leaves_sums_unbiased():
    rng = np.random.default_rng(0)
    sizes, values = rng.exponential(size=40), rng.random(40)
    samples = [priority_sample(sizes, np.ones(40, np.int64), 12, rng) for _ in range(3000)]
    sums = [shares @ (values * sizes)[chosen] for chosen, shares in samples]
    assert {len(chosen) for chosen, _ in samples} == {12}
    assert np.mean(sums) == pytest.approx(values @ sizes, rel=0.02)


def ring_state(*rings, named=str):
    edges = [
        ("next", named(a), named(b))
        for it in rings
        for a, b in zip(it, it[1:] + it[:1], strict=True)
    ]
    actions = [("pick", named(node)) for ring in rings for node in ring]
    return Situation(pack(edges), pack(actions), len(actions))


def test_memory_merges_renamed_states_unless_a_test_tells_them_apart():
    pool = Pool(Bias("action(pick(A)).\nrmode(next(+A,+-B))."), 1.0)
    pool.kinds[0].add([parse_term("(next(A,X), next(X,Y), next(Y,A))")])
    pool.link()
    memory = Memory(pool, lambda rows: None)
    states = ring_state("abcdef"), ring_state("fedcba", named=str.upper), ring_state("abc", "def")
    assert [memory.look_up(state)[0] for state in states] == [0, 0, 1]
    assert memory.rows.actions.tolist() == [6, 6]


def test_the_lead_is_students_t():
    assert lead([2.0, 4.0, 6.0], [1.0, 2.0, 3.0]) == pytest.approx(2 / (2.5 * 2 / 3) ** 0.5)


def played(contest, returns, episodes=60):
    for _ in range(episodes):
        if entrant := contest.next_on_trial():
            step = Step(Situation(b""), 0, b"", returns(entrant.clauses))
            contest.record(entrant, Episode(None, [step]))
        yield


def test_a_list_that_plays_worse_loses_though_it_fits_better():
    rng, contest = Random(0), Contest(Entrant(None, ()))
    losses, means = {(): 9, ("loops",): 1, ("works",): 1.2}, {(): 0, ("loops",): 0.2, ("works",): 1}
    contest.enter([Entrant(None, it) for it in losses], losses.get, trials=30)
    changes = [
        contest.task_has_changed for _ in played(contest, lambda it: rng.gauss(means[it], 0.2))
    ]
    assert (contest.leader.clauses, any(changes)) == (("works",), False)
    assert any(contest.task_has_changed for _ in played(contest, lambda it: rng.gauss(0, 0.2), 20))


@pytest.mark.parametrize("is_guided", [False, True])
def test_a_list_gets_no_credit_for_drawing_the_easy_starts(is_guided):
    ease, starts = {0: 0, 1: 100}, Starts()
    for start in ease if is_guided else ():
        starts.hear_of(Trial(start, ease[start] + 50))
    lucky = [Trial(start, ease[start]) for start in [0] * 8 + [1] * 12]
    better = [Trial(start, ease[start] + 10) for start in [0] * 12 + [1] * 8]
    assert lead([it.total for it in better], [it.total for it in lucky]) < 0
    assert lead(*starts.returns([better, lucky])) > 3


def test_a_list_is_completed_only_for_the_states_that_it_leaves_to_chance():
    tables = np.array([[[1, 0], [0, 1]], [[0, 0], [0, 1]]], np.uint8)
    induction = induction_of(tables, np.array([[1.0, 0], [1, 0]]), price=0.01)
    poor = Rule(0, (0,))
    assert induction.completed((poor,)) == (poor, Rule(0, (1,)))


def test_a_widened_table_is_the_one_that_all_the_tests_give():
    pool, states = Pool(Bias("action(pick(A))."), 1), [ring_state("abc", "de"), ring_state("f")]
    for test in ("next(A,A)", "(next(A,X), next(X,A))"):
        narrow = pool.truths(states)[1]
        pool.kinds[0].add([parse_term(test)])
        assert pool.widened(narrow, states).tolist() == pool.truths(states)[1].tolist()
    assert pool.truths(states)[1].sum(axis=0).tolist() == [1, 3]
