"""Exported programs, run by the real SWI-Prolog."""

import shutil
import subprocess
from random import Random

import numpy as np
import pytest

from rrl.agents import Supervised
from rrl.datasets.base import Labelled
from rrl.environments.blocks import Blocks
from rrl.environments.tictactoe import TicTacToe
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, example, pack, split, unpack
from rrl.logic.parser import parse_term
from rrl.logic.terms import Term, Var
from rrl.regressors import REGRESSORS
from rrl.trees.display import show_trees
from tests.random_trees import random_tree, visited

pytestmark = pytest.mark.skipif(not shutil.which("swipl"), reason="SWI-Prolog is not installed")

AWKWARD_BIAS = r"""
:- dynamic length/2, atom/1, fact/1.
action(go(X)).  action('Wait a bit').
root(chosen(C)).
rmode(length(+-X,+-Y)).   rmode(atom(+X)).   rmode(fact(+X)).   rmode(nowhere(+X)).
rmode('It''s é'(+X,#[public,'A b',[1,[2.0]],-1,2.0,xor,'\\'])).
rmode(+X == #[public,initialization,e,'\n']).
rmode(loops(+X)).   rmode(linked(+X,+-Y)).   rmode(lonely(+X)).   rmode(same(+X,+Y)).
rmode(degree(+X,#[0,1,2,3.0])).   rmode(busy(#[1,2,4])).   rmode(size(+X,#[0,1,-1,0.5])).
rmode(known(+X)).   rmode(\+ length(+X,_)).   rmode((atom(+X) ; length(+X,+X))).
rmode(odd(+X)).   rmode(rounds(+X)).   rmode(is_number(+X)).
rmode(steps(+X,#[0,1,2])).   rmode(nearer(+X,+-Y)).   rmode(\+ apart(+X,_,#[1,2,3])).
:- table steps(_,min), apart(_,_,min).
steps(e,0).
steps(X,0) :- chosen(X).
steps(Y,N) :- steps(X,M), next_to(X,Y), N is M + 1.
steps(Y,N) :- weight(X,Y), steps(X,M), M < 2, N is M + 1.
apart(X,X,0) :- length(X,_).
apart(X,Z,N) :- apart(X,Y,M), (length(Y,Z) ; linked(Z,Y)), N is M + 1.
nearer(X,Y) :- steps(X,N), steps(Y,M), M < N.
linked(X,Y) :- linked(X,Z), linked(Z,Y).
linked(X,Y) :- length(X,Y).
linked(e,public).
loops(X) :- linked(X,X).
lonely(X) :- \+ next_to(X,_).
next_to(X,Y) :- X \= Y, (length(X,Y) ; length(Y,X)).
same(X,X).
degree(X,N) :- aggregate_all(count, next_to(X,_), N).
busy(K) :- N > K, aggregate_all(count, (length(X,Y), loops(X), \+ lonely(Y)), N).
size(X,K) :- H > K, H is 2 / W - abs(W), weight(X,W).
odd(X) :- weight(X,W), W mod 2 >= 1.
rounds(X) :- weight(X,W), H is W // 2, weight(_,H).
is_number(X) :- weight(X,W), W =:= W.
known(public).  known(2.0).  known(e).
"""
OBJECTS = ["e", "public", "initialization", "A b", "\n", 2, 2.0]
AMOUNTS = [0, 1, 1.0, -3, 2.5, -0.5, 1e20, "e", "pi", Term("+", (1, 2))]
ODDITIES = ["public", "A b", (1, (2,)), -1.0, 2, "xor", "\\"]


def awkward_situation(rng):
    facts = [("chosen", rng.choice(OBJECTS))] * rng.randrange(2)
    for name, *kinds in [
        ("length", OBJECTS, OBJECTS),
        ("linked", OBJECTS, OBJECTS),
        ("atom", OBJECTS),
        ("fact", OBJECTS),
        ("weight", OBJECTS, AMOUNTS),
        ("It's é", OBJECTS, ODDITIES),
    ]:
        facts += [(name, *map(rng.choice, kinds)) for _ in range(rng.randrange(7))]
    actions = [("go", each) for each in OBJECTS[:-1]] + [("Wait a bit",)]
    return Situation(pack(facts), pack(actions), len(actions))


def prolog_answers(folder, program, queries):
    """The value of `Out` in each query. Any warning is a failure."""
    asked = "".join(f"query(Out) :- {query}.\n" for query in queries)
    (folder / "model.pl").write_text(f"{program}\n{asked}", "utf-8")
    goal = "set_stream(user_output, encoding(utf8)), forall(query(Out), (writeq(r(Out)), nl))"
    command = ["swipl", "-f", "none", "-g", goal, "-t", "halt", folder / "model.pl"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)
    assert (done.returncode, done.stderr) == (0, "")
    return [parse_term(line).args[0] for line in done.stdout.splitlines()]


def facts_of(situation):
    return Term("[]", tuple(unpack(situation.facts + situation.static)))


def prolog_values(folder, program, situations):
    queries = [
        Term("predict", (facts_of(situation), action, Var("Out")))
        for situation in situations
        for action in unpack(situation.actions)
    ]
    return prolog_answers(folder, program, queries)


def blocks(**settings):
    return Blocks(Blocks.Settings(type="blocks", **settings))


def bias_and_situations(domain, rng):
    if domain == "awkward":
        return Bias(AWKWARD_BIAS), [awkward_situation(rng) for _ in range(60)]
    if domain == "tictactoe":
        env = TicTacToe(TicTacToe.Settings(type="tictactoe", opponent="random"))
        return env.bias(), visited(env, rng, 40)
    worlds = [blocks(goal=goal, blocks="3..7") for goal in ("stack", "clear(A)", "on(A,B)")]
    return worlds[0].bias(), [each for env in worlds for each in visited(env, rng, 15)]


@pytest.mark.parametrize(
    ("domain", "seed"), [("blocks", 0), ("tictactoe", 0), *(("awkward", n) for n in range(4))]
)
def test_a_tree_sends_each_action_to_the_same_leaf(tmp_path, domain, seed):
    rng = Random(seed)
    bias, situations = bias_and_situations(domain, rng)
    shown = random_tree(bias, situations, rng, leaves=60)
    expected = shown.tree.route(situations).tolist()
    assert len(set(expected)) > 30
    assert prolog_values(tmp_path, show_trees([shown], "prolog"), situations) == expected


@pytest.mark.parametrize(
    ("domain", "settings"),
    [
        ("blocks", {"prediction": "envelope"}),
        ("blocks", {"prediction": "discounted", "neighbours": 2}),
        ("tictactoe", {"prediction": "mean", "elimination": "oldest"}),
        ("awkward", {"prediction": "mean", "elimination": "oldest", "neighbours": 3}),
        ("tictactoe", {"prediction": "mean", "elimination": "pooled", "distance": "tests"}),
    ],
)
def test_trendi_predicts_the_same_from_its_examples(tmp_path, domain, settings):
    rng = Random(0)
    bias, situations = bias_and_situations(domain, rng)
    metric = blocks().metric() if domain == "blocks" else None
    trendi = REGRESSORS.find("trendi")(bias, metric=metric, min_samples=10, **settings)
    rng.shuffle(situations)
    examples = [each.only(rng.choice(list(split(each.actions)))) for each in situations[5:] * 2]
    targets = [rng.random() for _ in examples]
    if "distance" in settings:  # which chooses tests only once they are sure to matter
        examples, targets = examples * 30, targets * 30
    trendi.learn_many(examples, targets)
    assert trendi.size().leaves > 2
    found = prolog_values(tmp_path, trendi.show("prolog"), situations[:5])
    assert found == pytest.approx(trendi.predict(situations[:5]).tolist(), abs=1e-6)


@pytest.mark.parametrize("learner", ["tg", "tgr", "trendi"])
@pytest.mark.parametrize("classes", [(), ("yes", "No way"), ("a", "dynamic", "it's\n")])
def test_examples_get_the_same_labels(tmp_path, learner, classes):
    rng = Random(0)
    bias = "rmode(red(+-X)). rmode(in(+-X,+-Y))."
    examples = []
    for _ in range(400):
        reds, inner = rng.sample("abc", rng.randrange(3)), rng.sample("abc", rng.randrange(3))
        level = bool(reds) + bool(set(reds) & set(inner))
        facts = [("red", each) for each in reds] + [("in", each, "box") for each in inner]
        examples.append(
            Labelled(example(facts), classes[level % len(classes)] if classes else level)
        )
    kind = REGRESSORS.find(learner)
    settings = {"min_samples": 10}
    if learner == "trendi":
        settings |= {"prediction": "mean", "elimination": "oldest", "neighbours": 3}
    model = Supervised(lambda: kind(bias, **settings), classes)
    model.learn(examples)
    situations = [each.situation for each in examples[:30]]
    queries = [f"{'classify' if classes else 'predict'}({facts_of(s)}, Out)" for s in situations]
    expected = model.labels(situations)
    assert len(set(expected)) > 1
    assert prolog_answers(tmp_path, model.show("prolog"), queries) == pytest.approx(expected)


def test_best_actions_are_those_with_the_highest_score(tmp_path):
    rng = Random(0)
    bias, situations = bias_and_situations("blocks", rng)
    shown = random_tree(bias, situations, rng, leaves=8, is_policy=True)
    queries, expected = [], []
    for situation in situations:
        actions, scores = unpack(situation.actions), shown.tree.route([situation])
        queries.append(f"best_actions({facts_of(situation)}, {Term('[]', tuple(actions))}, Out)")
        expected.append(
            Term("[]", tuple(actions[n] for n in np.flatnonzero(scores == max(scores))))
        )
    assert prolog_answers(tmp_path, show_trees([shown], "prolog"), queries) == expected


@pytest.mark.parametrize("test", ["steps(+X,#[1,2,3])", "apart(+X,e,#[1,2])", "nearer(e,+X)"])
def test_shortest_distances_are_the_same(tmp_path, test):
    rng = Random(0)
    rules = AWKWARD_BIAS[AWKWARD_BIAS.index(":- table") :]
    bias = Bias(f":- dynamic length/2. action(go(X)). action('Wait a bit'). rmode({test}). {rules}")
    situations = [awkward_situation(rng) for _ in range(60)]
    shown = random_tree(bias, situations, rng, leaves=5)
    expected = shown.tree.route(situations).tolist()
    assert len(set(expected)) > 1
    assert prolog_values(tmp_path, show_trees([shown], "prolog"), situations) == expected


def test_repeated_facts_and_whole_floats_change_nothing(tmp_path):
    tg = REGRESSORS.find("tg")("rmode(aggregate_all(count, n(_), 1)).", min_samples=10)
    tg.learn_many([["n(1)"], ["n(1)", "n(2)"]] * 10, [1, 0] * 10)
    queries = ["predict([n(1), n(1.0), n(1)], Out)", "predict([n(1), n(1.5)], Out)"]
    assert prolog_answers(tmp_path, tg.show("prolog"), queries) == [1, 0]


def test_strings_escapes_lists_and_long_integers_mean_the_same(tmp_path):
    tg = REGRESSORS.find("tg")(
        r"""rmode(colour("red")). rmode(name('\u00e9')). rmode((id(N), N > 5)).
        rmode((id(N), N < 9007199254740995)). rmode((tags(L), member(dry,L))).""",
        min_samples=10,
    )
    states = ['colour("red")', r"name('\u00e9')", "id(7)", "id(1)", "tags([wet,dry])", "tags([])"]
    tg.learn_many([[fact] for fact in states] * 60, [1, 2, 4, 8, 16, 0] * 60)
    states += ["colour(red)", "name('é')", f"id({2**53 + 1})", f"id({2**53 + 2})", f"id({2**60})"]
    expected = [tg.predict_one([fact]) for fact in states]
    assert len(set(expected)) == 6
    queries = [f"predict([{fact}], Out)" for fact in states]
    assert prolog_answers(tmp_path, tg.show("prolog"), queries) == pytest.approx(expected)


def test_a_distance_written_in_python_is_refused():
    class Flat:
        def points(self, situations):
            return np.zeros((len(situations), 1), np.int64)

    with pytest.raises(InputError, match="distance exists only in Python"):
        REGRESSORS.find("trendi")("", metric=Flat()).show("prolog")
