"""The Bongard stream."""

from random import Random

import pytest

from rrl.datasets.bongard import Bongard
from rrl.logic.facts import unpack
from rrl.logic.parser import parse_term
from tests import naive


def stream(**settings):
    return Bongard(Bongard.Settings(type="bongard", **settings))


def share_right(concept, examples):
    goal = parse_term(concept)
    right = (naive.holds(goal, unpack(x.facts)) == (label == "positive") for x, label in examples)
    return sum(right) / len(examples)


@pytest.mark.parametrize(
    "concept",
    [
        "triangle(X), in(X,Y), circle(Y)",
        "in(X,Y), in(Y,Z), circle(Z)",
        "circle(X), \\+ in(X,_)",
        "circle(X), circle(Y), X \\= Y",
    ],
)
def test_labels_follow_the_concept(concept):
    examples = stream(concept=concept).training_examples(300, Random(0))
    assert share_right(concept, examples) == 1
    assert {example.label for example in examples} == {"positive", "negative"}


def test_noise_touches_only_the_training_labels():
    noisy, rng = stream(concept="circle(X)", noise=0.1), Random(0)
    assert share_right("circle(X)", noisy.test_examples(500, rng)) == 1
    assert 0.87 < share_right("circle(X)", noisy.training_examples(2000, rng)) < 0.93


@pytest.mark.parametrize(
    ("concept", "message"),
    [("cirle(X)", "circle/1"), ("in(X)", "in/2"), ("circle(x)", "must be variables")],
)
def test_a_concept_that_could_never_hold_is_refused(concept, message):
    with pytest.raises(ValueError, match=message):
        stream(concept=concept)
