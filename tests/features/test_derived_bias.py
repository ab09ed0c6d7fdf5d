"""The derived bias as a whole: its switches, its blindness to names, and its export."""

import shutil
from itertools import cycle, pairwise
from random import Random

import pytest

from rrl.agents import episodes
from rrl.agents.policy import PolicyLearning
from rrl.features import GENERATORS, Sample, derive_bias, inferred
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, pack, unpack
from rrl.logic.language import Language
from rrl.logic.refinement import Scope
from rrl.logic.terms import Term
from rrl.task import DerivedBias
from rrl.trees.display import show_trees
from tests.commands import written
from tests.features.test_generators import MEADOW, STREETS, TRAMWAY
from tests.features.worlds import situations, world
from tests.random_trees import random_tree
from tests.trees.test_prolog import prolog_values

needs_prolog = pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")


def test_a_kind_of_test_can_be_switched_off():
    rounds = world("Rounds")
    assert "nears_mail" in rounds.bias().text
    text = rounds.derive_bias(DerivedBias(paths=False)).text
    assert ("nears_mail" in text, "count_road" in text) == (False, True)
    with pytest.raises(ValueError, match=r"no kind of test path;.*paths"):
        DerivedBias(path=False)


def test_a_users_rules_join_the_derived_ones(tmp_path):
    own = written(tmp_path, "empty(T) :- road(T,_), \\+ mail(T).\nrmode(empty(+T)).\n", "own.pl")
    bias = world("Rounds").derive_bias(DerivedBias(add=own))
    offered = {test.goal.name for test in Language(bias).probe(Scope(bias, bias.actions[0])).tests}
    assert {"empty", "nears_mail"} <= offered


def disguised(situation):
    """With other names, in another order, and with the arguments of `for` and `lies` swapped."""
    facts = [Term(f"p{fact.name[::-1]}", fact.args[::-1]) for fact in unpack(situation.facts)]
    return situation._replace(facts=pack(facts))


def simple_patterns(samples, states):
    kinds = set(GENERATORS) - {"counts", "extremes"}  # of which only so many are kept
    bias = Bias(derive_bias(samples, inferred(samples), kinds))
    drive = next(action for action in bias.actions if action.name == "drive")
    drives = [
        state.only(pack([action]))
        for state in states
        for action in unpack(state.actions)
        if action.name == "drive"
    ]
    return {column.tobytes() for column in Language(bias).truths(Scope(bias, drive), drives).T}


def test_names_and_the_order_of_arguments_change_nothing_that_can_be_asked():
    samples, states = world("BoxWorld")._samples, situations(world("BoxWorld"), 40)
    others = [
        Sample(disguised(one), action, after and disguised(after)) for one, action, after in samples
    ]
    plain = simple_patterns(samples, states)
    assert len(plain) > 10
    assert plain == simple_patterns(others, list(map(disguised, states)))


@needs_prolog
@pytest.mark.parametrize(
    "task",
    [
        *({"name": name} for name in ("Lava", "Rounds", "Knapsack", "BoxWorld")),
        *(STREETS, MEADOW | {"tuples": True}, TRAMWAY),
    ],
    ids=lambda task: task["name"],
)
def test_prolog_agrees_on_derived_tests(tmp_path, task):
    env = world(**task)
    states = situations(env, 30)
    shown = random_tree(env.bias(), states, Random(0), leaves=40)
    program = show_trees([shown], "prolog")
    assert prolog_values(tmp_path, program, states) == shown.tree.route(states).tolist()


@needs_prolog
def test_prolog_agrees_on_a_learned_list(tmp_path):
    env, rng = world("BoxWorld"), Random(100)
    agent = PolicyLearning(PolicyLearning.Settings(), env.bias())
    for _ in range(40):
        episodes.train(agent, env.guide(), rng)
    states = situations(env, 30)
    values = prolog_values(tmp_path, agent.show("prolog"), states)
    assert values == agent.predict(states).tolist()
    assert len(set(values)) > 2


def bias_of(*states):
    """Each state leads to the next, and the last is only ever a successor."""
    moves = pack(["left", "right"])
    situations = [Situation(pack(facts), moves, 2) for facts in states]
    taken = cycle([pack(["left"]), pack(["right"])])
    samples = [Sample(one, next(taken), other) for one, other in pairwise(situations)]
    return derive_bias(samples, inferred(samples), GENERATORS)


@pytest.mark.parametrize("last", [[("at", "out", "out")], [("at", 0, 0), ("at", 1, 1)]])
def test_an_episode_may_end_with_a_position_of_another_sort(last):
    walk = [[("at", number % 2, 0), ("flag", 1, 1)] for number in range(9)]
    assert "nears_flag" in bias_of(*walk, last)


@pytest.mark.parametrize(
    ("more", "expected"),
    [([("key", "none")], "key_parts("), ([("link", (0, 0), (1, 0))], "rmode(link(")],
)
def test_tuples_may_share_a_place_with_symbols_and_stay_whole_in_a_graph(more, expected):
    assert expected in bias_of(*[[("at", (n % 2, 0)), ("key", (1, 1)), *more] for n in range(5)])
