"""Trees as text and as drawings."""

import itertools
import re
from random import Random
from xml.etree import ElementTree

import pytest

from rrl.environments.blocks import Blocks
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, pack, unpack
from rrl.logic.parser import parse_term
from rrl.regressors.tg import TG
from rrl.trees.display import show_trees
from tests import naive
from tests.random_trees import random_tree, visited

SVG = "{http://www.w3.org/2000/svg}"
GRAPH_BIAS = """action(go(X)).  action(stay).
    rmode(edge(+-X,+-Y)).  rmode(red(+-X)).
    rmode(\\+ edge(+X,_)).  rmode((edge(+X,-Y), red(Y)))."""


def graph(rng):
    facts = [("edge", *rng.choices("abcd", k=2)) for _ in range(rng.randrange(7))]
    facts += [("red", each) for each in rng.sample("abcd", rng.randrange(4))]
    return Situation(pack(facts), pack([*(("go", each) for each in "abcd"), "stay"]), 5)


def learned(name="red"):
    quoted = name.replace("'", "''")
    tg = TG(f"rmode('{quoted}'(-X)).", min_samples=10)
    tg.learn_many([[(name, "a")], []] * 6, [1, 0.25] * 6)
    return tg


def test_text_shows_tests_values_and_counts():
    tg = learned()
    caption, tree = tg.show().split("\n", 1)
    counts = [int(count) for count in re.findall(r"(\d+) updates", tg.show())]
    assert (caption.startswith("The counts add up"), counts[0]) == (True, sum(counts[1:]))
    assert tree == "example:\nred(V1)?\n+-yes: 1  ({1} updates)\n+-no:  0.25  ({2} updates)".format(
        *counts
    )


@pytest.mark.parametrize(("yes", "no", "written"), [(1, -8e-17, "0"), (1e-15, -8e-17, "-8e-17")])
def test_only_rounding_errors_are_shown_as_zero(yes, no, written):
    shown = learned().shown()
    values = dict(zip(shown.tree.leaves(), (yes, no), strict=True))
    text = show_trees([shown._replace(summary=lambda node: (values[node], 1))], "text")
    assert f"+-no:  {written}  " in text


@pytest.mark.parametrize("seed", range(5))
def test_each_action_meets_the_one_rule_that_gives_its_score(seed):
    rng = Random(seed)
    situations = [graph(rng) for _ in range(40)]
    shown = random_tree(Bias(GRAPH_BIAS), situations, rng, leaves=14, is_policy=True)
    text = show_trees([shown], "text")
    rules = re.findall(r"^(\d+)\. score (\d+),.*\n(.*)", text, re.MULTILINE)
    assert [int(rank) for rank, _, _ in rules] == list(range(1, len(shown.tree.leaves()) + 1))
    scores = [int(score) for _, score, _ in rules]
    assert scores == sorted(scores, reverse=True)
    clauses = [parse_term(rule) for _, _, rule in rules]
    parts = [each.args if each.name == ":-" else (each, "true") for each in clauses]
    parts = [(parse_term(head) if head == "stay" else head, body) for head, body in parts]
    for situation in situations:
        facts = unpack(situation.facts)
        for action, leaf in zip(
            unpack(situation.actions), shown.tree.route([situation]), strict=True
        ):
            met = [
                score
                for score, (head, body) in zip(scores, parts, strict=True)
                if head.predicate == action.predicate
                and naive.holds(body, facts, dict(zip(head.args, action.args, strict=True)))
            ]
            assert met == [leaf]


def test_a_drawing_holds_every_node_and_no_two_boxes_overlap():
    env, rng = Blocks(Blocks.Settings(type="blocks")), Random(0)
    shown = random_tree(env.bias(), visited(env, rng, 50), rng, leaves=30)
    drawing = ElementTree.fromstring(show_trees([shown], "svg"))
    words = [text.text for text in drawing.iter(f"{SVG}text")]
    for node in shown.tree.nodes():
        if node.children:
            assert f"{node.children[0].scope.path[-1]}?" in words
        else:
            assert words[words.index(str(node.id)) + 1] == f"{10 * node.id} examples"
    boxes = [
        [float(box.get(name)) for name in ("x", "y", "width", "height")]
        for box in drawing.findall(f"{SVG}g/{SVG}rect")
    ]
    assert len(boxes) == shown.tree.size
    for (x, y, width, height), (u, v, wide, high) in itertools.combinations(boxes, 2):
        assert x + width < u or u + wide < x or y + height < v or v + high < y
    assert max(x + width for x, _, width, _ in boxes) < float(drawing.get("width"))
    assert max(y + height for _, y, _, height in boxes) < float(drawing.get("height"))


def test_users_words_stay_text_in_a_drawing():
    tree = learned("</text><script>&é\x01").shown()
    drawing = ElementTree.fromstring(show_trees([tree], "svg", ["<b>", "]]>"]))
    assert {each.tag.removeprefix(SVG) for each in drawing.iter()} == {
        "svg",
        "g",
        "rect",
        "path",
        "text",
    }
    words = [text.text for text in drawing.iter(f"{SVG}text")]
    assert "'</text><script>&é\\x01'(V1)?" in words
    assert any(
        text.startswith("How well the class '<b>' fits; below 0.5, the class is ']]>'.")
        for text in words
    )
