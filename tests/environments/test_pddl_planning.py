"""Searching PDDL problems, and planning with policies that are good, bad or absent."""

import math
from functools import partial
from random import Random

import pytest

from experiments.mimir import validated_cost
from rrl.agents.baselines import RandomPlay
from rrl.agents.episodes import follow, train
from rrl.environments.pddl import twins
from rrl.environments.pddl.spaces import ProblemSpace, StripsSpace, space_of
from rrl.logic.facts import pack_fact
from rrl.search.best_first import BestFirst
from rrl.search.reordering import could_come_first
from rrl.search.shortening import without_needless_steps
from rrl.settings import SourceFile
from tests.environments.test_pddl import COURIER, EVENING, LAMPS, WALKS, load

FILES = COURIER / "domain.pddl", COURIER / "training/p5.pddl"


class Stub:
    """Ranks the actions as they are listed."""

    def rankings(self, plays, rng):
        return (range(len(play.actions)) for play in plays)


def plan(domain, problem, *arguments, **options):
    settings, said = load(domain, problem).settings, []
    policy, file = partial(follow, Stub()), SourceFile.model_validate(problem)
    found = load(domain, problem).plan(
        settings, policy, file, *arguments, report=said.append, **options
    )
    return found, " ".join(said)


@pytest.mark.parametrize(("domain", "problem"), WALKS, ids=lambda p: f"{p.parent.name}/{p.stem}")
def test_the_space_of_bits_agrees_with_the_logic_engine(domain, problem):
    environment, rng = load(domain, problem), Random(0)
    dynamics, state = environment.dynamics, environment.reset(rng)
    space = space_of(dynamics, state.problem)
    assert isinstance(space, StripsSpace) or domain != FILES[0]
    bits = space.start
    assert bool(state.problem.wanted - state.atoms) <= space.estimate(bits).steps < math.inf
    for _ in range(25):
        legal = ProblemSpace.actions(space, bits)
        assert sorted(space.actions(bits)) == sorted(legal)
        assert set(space.estimate(bits).helpful) <= set(legal)
        if legal:
            action = rng.choice(legal)
            state, bits = dynamics.successor(state, action), space.successor(bits, action)
            assert space.decode(bits) == state


def test_the_heuristic_spares_most_of_a_blind_search():
    class Blind(StripsSpace):
        def estimate(self, state):
            return super().estimate(state)._replace(steps=0, helpful=(), facts=0)

    environment = load(*FILES)
    informed = space_of(environment.dynamics, *environment.problems)
    blind = space_of(environment.dynamics, *environment.problems)
    blind.__class__ = Blind
    searches = [BestFirst(space, space.start) for space in (informed, blind)]
    assert all(search.run(math.inf) for search in searches)
    assert 4 * len(searches[0].depths) < len(searches[1].depths)


@pytest.mark.parametrize("files", [FILES, (LAMPS, EVENING)], ids=["strips", "adl"])
def test_a_search_takes_over_where_the_policy_fails(files):
    assert plan(*files, search=False)[0] is None
    found, said = plan(*files)
    assert "A search" in said
    assert "; cost = " in found
    if files == FILES:
        assert validated_cost(*files, found) == found.count("\n") - 1


def two_travellers():
    domain = """(define (domain d) (:predicates (at ?x ?p) (road ?p ?q))
        (:action go :parameters (?x ?p ?q) :precondition (and (at ?x ?p) (road ?p ?q))
         :effect (and (at ?x ?q) (not (at ?x ?p)))))"""
    problem = """(define (problem p) (:domain d) (:objects x y a b c d)
        (:init (at x a) (at y b) (road a b) (road b a) (road b c) (road c d) (road a c))
        (:goal (and (at x c) (at y d))))"""
    environment = load({"name": "d", "text": domain}, [{"name": "p", "text": problem}])
    return environment, space_of(environment.dynamics, *environment.problems)


def moves(text):
    return [pack_fact(("go", *move)) for move in text.split()]


def test_a_detour_is_straightened_though_other_steps_lie_within_it():
    _, space = two_travellers()
    shorter = without_needless_steps(space, space.start, moves("xab ybc xbc ycd"))
    assert shorter == moves("ybc xac ycd")


def test_each_travellers_first_step_could_come_first():
    _, space = two_travellers()
    assert could_come_first(space, space.start, moves("ybc ycd xab xbc")) == moves("ybc xab")


def test_the_guide_shows_the_way_out_of_a_learners_loop():
    environment, _ = two_travellers()
    guide, rng = environment.guide(), Random(0)
    play = environment.begin(rng)
    for move in ["ybc", *["xab", "xba"] * 5]:
        play.take(play.place_of(("go", *move)), rng)
    play.give_up()
    guide.hear_of(play.episode)
    loop = {step.situation.facts for step in play.episode.steps[1:]}
    shown = [train(RandomPlay(RandomPlay.Settings(type="random")), guide, rng) for _ in range(3)]
    assert [episode.steps[0].situation.facts in loop for episode in shown] == [True, True, False]
    assert [(it.terminated, len(it.as_good[0])) for it in shown] == [(True, 2)] * 3


def test_limits_and_unsolvable_problems_are_reported():
    assert plan(*FILES, 2)[0] is None
    assert "no plan within the step limit" in plan(*FILES, 2)[1]
    assert plan(*FILES, time_limit=1e-9)[0] is None
    unsolvable = {"name": "p", "text": EVENING.read_text().replace("(fed l3)", "(in f1 den)")}
    settings, said = load(LAMPS, [unsolvable]).settings, []
    policy = partial(follow, Stub())
    assert (
        load(LAMPS, EVENING).plan(settings, policy, *settings.problems, report=said.append) is None
    )
    assert "tried every state" in said[-1]


def test_of_many_objects_that_are_alike_only_a_few_are_listed(monkeypatch):
    domain = """(define (domain d) (:predicates (raw ?x) (red ?x) (pair ?x ?y))
        (:action join :parameters (?x ?y) :precondition (and (raw ?x) (raw ?y))
         :effect (and (pair ?x ?y) (not (raw ?x)))))"""
    objects = [f"o{number}" for number in range(20)]
    raw = " ".join(f"(raw {name})" for name in objects)
    problem = f"""(define (problem p) (:domain d) (:objects {" ".join(objects)})
        (:init {raw} (red o5) (red o6) (red o7)) (:goal (pair o18 o19)))"""

    def listed():
        environment = load({"name": "d", "text": domain}, [{"name": "p", "text": problem}])
        return {action.args for action in environment.begin(Random(0)).actions}

    assert len(listed()) == 400
    monkeypatch.setattr(twins, "MANY_ACTIONS", 300)
    kept = ["o0", "o1", "o5", "o6", "o18", "o19"]
    assert listed() == {(one, other) for one in kept for other in kept}
