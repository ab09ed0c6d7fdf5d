"""Probabilistic effects, held to probabilities worked out by hand."""

from collections import Counter
from random import Random

import pytest

from rrl.errors import InputError
from rrl.logic.facts import pack_fact, unpack
from tests.commands import outcome_of
from tests.environments.test_pddl import load, plan_file
from tests.shared_data import ROOT

GORGES, SHORT = (ROOT / "rrl/starters/ppddl" / name for name in ("gorges.pddl", "short.pddl"))
GO = ("go",)


def world(effect, objective="(:goal (done))"):
    domain = f"""(define (domain d) (:predicates (a) (b) (c) (p ?x) (ready ?x) (done))
        (:action go :effect {effect}))"""
    problem = (
        f"(define (problem p) (:domain d) (:objects x y z) (:init (ready x) (ready y)) {objective})"
    )
    return load({"name": "d", "text": domain}, [{"name": "p", "text": problem}])


def shown(state):
    return "".join(fact.args[0] if fact.args else fact.name for fact in unpack(state.facts))


@pytest.mark.parametrize(
    ("effect", "exact"),
    [
        ("(probabilistic 1/3 (a) .5 (b))", {"a": 1 / 3, "b": 1 / 2, "": 1 / 6}),
        (
            "(probabilistic 0.8 (and (a) (probabilistic 1/4 (b) 3/4 (c))))",
            {"ab": 0.2, "ac": 0.6, "": 0.2},
        ),
        ("(and (probabilistic 1/2 (a)) (probabilistic 1/2 (a)))", {"a": 0.75, "": 0.25}),
        (
            "(forall (?x) (when (ready ?x) (probabilistic 0.1 (p ?x))))",
            {"xy": 0.01, "x": 0.09, "y": 0.09, "": 0.81},
        ),
        ("(probabilistic 0.1 (forall (?x) (when (ready ?x) (p ?x))))", {"xy": 0.1, "": 0.9}),
        ("(when (exists (?x) (ready ?x)) (probabilistic 0.5 (a)))", {"a": 0.5, "": 0.5}),
        ("(and (a) (probabilistic 0.5 (when (a) (b))))", {"a": 1}),
    ],
)
def test_outcomes_have_their_exact_probabilities(effect, exact):
    environment, rng, draws = world(effect), Random(0), 3000
    start = environment.reset(rng)
    listed = environment.dynamics.outcomes(start, pack_fact(GO))
    assert {shown(state): chance for state, chance in listed.items()} == pytest.approx(exact)
    drawn = Counter(shown(environment.step(start, GO, rng)[0]) for _ in range(draws))
    assert drawn.keys() == exact.keys()
    for outcome, chance in exact.items():
        assert abs(drawn[outcome] / draws - chance) <= 4 * (chance * (1 - chance) / draws) ** 0.5


def test_rewards_go_with_their_outcome_and_the_score_with_the_goal():
    effect = """(and (forall (?x) (when (ready ?x) (decrease reward 3)))
        (probabilistic 1/2 (and (done) (increase (reward) 1))))"""
    environment = world(effect, "(:goal (done)) (:goal-reward 2) (:metric maximize (reward))")
    rng = Random(0)
    play = environment.begin(rng)
    while not play.over:
        play.take(0, rng)
    *failures, last = (step.reward for step in play.episode.steps)
    assert (set(failures), last) == ({-6}, -3)
    measures = environment.measures(play.episode)
    assert (measures["score"], measures["total_reward"]) == (1, sum(failures) + last)


def test_the_guide_takes_no_risk_from_any_state():
    environment, rng = load(GORGES, SHORT), Random(0)
    guide = environment.guide()
    for _ in range(60):
        play = guide.begin(rng)
        play.take(rng.randrange(len(play.actions)), rng)
        has_fallen = play.over
        while not play.over:
            play.take(play.place_of(guide.advise(play, rng)), rng)
        assert play.state.solved or has_fallen


def test_plans_are_neither_read_nor_written():
    environment = load(GORGES, SHORT)
    with pytest.raises(InputError, match="a plan cannot guide random actions"):
        environment.guide([plan_file("(cross l0 l1)", "two.plan")])
    with pytest.raises(InputError, match="use `rrl play` or `rrl evaluate`"):
        environment.plan(environment.settings, None, environment.settings.problems[0])


@pytest.mark.parametrize("learner", ["tg", "tgr", "rib", "trendi", "kbr", "policy"])
def test_every_learner_runs(learner):
    config = {
        "episodes": 10,
        "environment": {"type": "pddl", "domain": str(GORGES), "problems": str(SHORT)},
        "guidance": {},
        "evaluation": {"episodes": 3},
        "agent" if learner == "policy" else "regressor": {"type": learner},
    }
    assert outcome_of(config).model
