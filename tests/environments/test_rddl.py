"""RDDL, held to pyRDDLGym's own environment."""

import itertools
import warnings
from random import Random

import pytest

from experiments.coverage import joint_action
from rrl.environments.rddl import Rddl
from rrl.environments.rddl.facts import NOOP
from rrl.environments.rddl.instance import RddlPlay
from rrl.errors import InputError
from rrl.logic.facts import unpack
from rrl.logic.refinement import Scope, candidates
from tests.commands import outcome_of
from tests.mutations import mutations
from tests.shared_data import ROOT

GARDEN, THREE = (ROOT / "tests/data/rddl" / name for name in ("garden.rddl", "three.rddl"))
DOMAIN, INSTANCE = GARDEN.read_text(), THREE.read_text()


def load(domain=GARDEN, instances=THREE):
    return Rddl(Rddl.Settings(type="rddl", domain=domain, instances=instances))


def from_text(domain=DOMAIN, instance=INSTANCE):
    return load({"name": "d.rddl", "text": domain}, [{"name": "i.rddl", "text": instance}])


def gym_of(instance):
    from pyRDDLGym import RDDLEnv

    with warnings.catch_warnings(action="ignore"):
        return RDDLEnv(instance.model, None, enforce_action_constraints=True)


@pytest.mark.parametrize(
    ("domain", "instances"),
    [(GARDEN, THREE), ("Elevators_MDP_ippc2011", 2), ("EarthObservation_ippc2018", 1)],
    ids=["garden", "elevators", "earth"],
)
def test_random_play_is_legal_and_earns_what_it_does_in_pyrddlgym(domain, instances):
    (instance,) = load(domain, instances).instances
    gym, rng = gym_of(instance), Random(0)
    for seed in range(2):
        play, chosen, done = RddlPlay(instance, seed), [], False
        gym.reset(seed=seed)
        while not play.over:
            choice = rng.randrange(len(play.actions))
            chosen.append(play.actions[choice])
            before = play.situation.facts
            play.take(choice, rng)
            reward = 0
            if play.time > gym.timestep:
                _, reward, _, done, _ = gym.step(joint_action(instance, chosen))
                chosen = []
            elif play.situation.facts == before:  # the choice was taken back
                chosen.pop()
            assert (play.episode.steps[-1].reward, play.over) == (reward, done)
        assert play.time == gym.horizon == play.episode.times()[-1]


def test_fluents_become_facts():
    situation = load().begin(Random(0)).situation
    assert set(map(str, unpack(situation.facts))) == {
        *("here(a)", "weather(sunny)", "moisture(a,0)", "moisture(b,2)", "moisture(c,0)")
    }
    assert {"path(a,b)", "yield(c,2.5)", "yield(a,1)", "bed(c)"} < set(
        map(str, unpack(situation.static))
    )


@pytest.mark.parametrize("weather", ["sunny", "cloudy"])
def test_choices_add_up_to_just_the_legal_joint_actions(weather):
    text = INSTANCE.replace("here(a);", f"here(a); weather = @{weather};")
    (instance,) = from_text(instance=text).instances
    reached = set()

    def explore(taken):
        play = RddlPlay(instance, 0)
        for action in taken:
            before = play.situation.facts
            play.take(play.actions.index(action), Random(0))
            if not play.time and play.situation.facts == before:  # the choice was taken back
                assert action not in play.actions
                assert play.actions
                return
        if play.time:
            reached.add(frozenset(taken) - {NOOP})
        for action in () if play.time else play.actions:
            explore([*taken, action])

    explore([])
    simulator, legal = gym_of(instance).sampler, set()
    useful = [it for it in instance.facts.actions if it.name != "walk" or it.args == ("a", "b")]
    for actions in (it for size in range(4) for it in itertools.combinations(useful, size)):
        if len(joint := joint_action(instance, actions)) == len(actions):
            tensors = simulator.prepare_actions_for_sim(joint)
            if simulator.check_action_preconditions(tensors, silent=True):
                legal.add(frozenset(actions))
    assert reached == legal
    assert (frozenset() in legal) == (weather == "sunny")


@pytest.mark.parametrize("domain", ["TriangleTireworld_MDP_ippc2014", "Navigation_MDP_ippc2011"])
def test_an_action_that_is_left_out_is_the_same_as_doing_nothing(domain):
    (instance,) = load(domain, 1).instances
    rng, left_out = Random(0), 0

    def after(actions):
        play = RddlPlay(instance, 3)
        for action in actions:
            outcome = play.advance(action, rng)
        return outcome, play.observe()[0].facts

    play, taken = RddlPlay(instance, 3), []
    for _ in range(4):
        for action in set(instance.facts.actions) - set(play.actions):
            assert after([*taken, action]) == after([*taken, NOOP])
            left_out += 1
        taken.append(play.actions[0])
        play.take(0, rng)
    assert left_out >= 3


def test_enumerated_values_are_labels_and_objects_are_not():
    bias = load().bias()
    tests = {str(t.goal) for action in bias.actions for t in candidates(Scope(bias, action))}
    assert any("cloudy" in test for test in tests)
    assert not any("(a)" in test for test in tests)


@pytest.mark.parametrize("learner", ["tg", "tgr", "rib", "trendi", "kbr", "policy"])
def test_every_learner_runs(learner):
    brief = {"name": "brief", "text": INSTANCE.replace("horizon = 12", "horizon = 2")}
    config = {
        "episodes": 2,
        "environment": {"type": "rddl", "domain": str(GARDEN), "instances": [brief]},
        "evaluation": {"episodes": 1},
        "agent" if learner == "policy" else "regressor": {"type": learner},
    }
    assert outcome_of(config).model


def test_instances_are_named_by_number_or_range():
    names = [each.name for each in load("SysAdmin_MDP_ippc2011", [1, "3..4"]).settings.instances]
    assert names == ["instance 1", "instance 3", "instance 4"]
    with pytest.raises(ValueError, match="did you mean SysAdmin_MDP_ippc2011"):
        load("SysAdmin_MDP_ippc2012", 1)
    with pytest.raises(ValueError, match="has no instance 11"):
        load("SysAdmin_MDP_ippc2011", 11)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("action-fluent, int, default = 0", "action-fluent, real, default = 0.0", "continuous"),
        ("pump : {", "seen : {observ-fluent, bool}; pump : {", "partial observation"),
        ("[water(?b) <= 2]", "[water(?b) <= moisture(?b)]", "integer action water"),
        ("reward = (", "reward = = (", "d.rddl, line 25: '=' cannot stand here"),
        ("horizon = 12", "horizon = 1§", "i.rddl, line 12: '§' cannot"),
        ("here(a);", "here(z);", "d.rddl with i.rddl: .*here"),
    ],
)
def test_a_fault_is_named(old, new, message):
    assert old in DOMAIN + INSTANCE
    with pytest.raises(InputError, match=message):
        from_text(DOMAIN.replace(old, new), INSTANCE.replace(old, new))


def test_damaged_files_give_a_result_or_our_own_error():
    refused = 0
    for damaged in mutations(DOMAIN, 60):
        try:
            play = from_text(damaged).begin(Random(0))
            while not play.over:
                play.take(0, Random(0))
        except InputError:
            refused += 1
    assert 0 < refused < 60
