"""One run: schedules, guidance, tests, streams and cross-validation."""

import json
from collections import Counter
from random import Random

import pytest

from rrl import load_model
from rrl.datasets.base import Labelled
from rrl.running.run import stratified_folds
from rrl.running.scoring import score_labels
from tests.commands import outcome_of, written

BLOCKS = {
    "episodes": 50,
    "environment": {"type": "blocks", "blocks": 4},
    "regressor": {"type": "rib"},
    "evaluation": {"every": 20, "episodes": 20},
}


def drift(**changes):
    stages = [
        {"examples": 600, "data": {"concept": "triangle(X)"}},
        {"examples": 500, "data": {"concept": "\\+ triangle(X)"}},
    ]
    tests = {"every": 400, "examples": 100}
    return {"data": {"type": "bongard"}, "schedule": stages, "evaluation": tests} | changes


def learned(outcome):
    return json.loads(outcome.model)["learned"]


def test_tests_come_at_the_start_at_each_period_and_at_the_end():
    assert [row["step"] for row in outcome_of(BLOCKS).curve] == [0, 20, 40, 50]


def test_testing_does_not_change_learning():
    often = outcome_of(BLOCKS | {"evaluation": {"every": 5, "episodes": 20}})
    seldom = outcome_of(BLOCKS)
    assert learned(often) == learned(seldom)
    assert often.curve[-1] == seldom.curve[-1]
    assert learned(outcome_of(BLOCKS, seed=1)) != learned(seldom)


def test_guided_traces_are_the_first_of_each_period_in_their_own_world():
    def has_seen_seven_blocks(episodes, traces):
        guidance = {"every": 10, "traces": traces, "environment": {"blocks": 7}}
        outcome = outcome_of(BLOCKS | {"episodes": episodes, "guidance": guidance})
        return "blocks(7)" in json.dumps(learned(outcome))

    assert has_seen_seven_blocks(episodes=1, traces=1)
    assert not has_seen_seven_blocks(episodes=20, traces=0)


def test_the_learner_carries_over_and_tests_follow_the_stage():
    outcome = outcome_of(drift())
    places = [(row["step"], row["stage"]) for row in outcome.curve]
    assert places == [(0, 0), (400, 0), (600, 0), (800, 1), (1100, 1)]
    (after_change,) = outcome.stage_starts
    assert (outcome.curve[2]["score"], after_change["score"]) == (1, 0)
    assert outcome.curve[-1]["score"] == 1


def test_evaluation_can_pin_a_task():
    pinned = {"every": 400, "examples": 100, "data": {"concept": "triangle(X)"}}
    outcome = outcome_of(drift(evaluation=pinned))
    assert (outcome.stage_starts[0]["score"], outcome.curve[-1]["score"]) == (1, 0)


def fixed_set(folder, labels, **changes):
    """Each example has one fact of its own, so only memory can tell its label."""
    kb = (
        f"begin(model(m{n})).\n{c}.\ntag(t{n}).\nend(model(m{n})).\n" for n, c in enumerate(labels)
    )
    tags = ",".join(f"t{n}" for n in range(len(labels)))
    (folder / "set.kb").write_text("".join(kb))
    (folder / "set.s").write_text(f"classes([pos,neg]).\nrmode(tag(#[{tags}])).\n")
    return {"data": {"type": "ace", "path": folder / "set.kb"}, "regressor": "rib"} | changes


def test_cross_validation_scores_only_held_out_examples(tmp_path):
    config = fixed_set(tmp_path, ["pos", "neg"] * 10, passes=3)
    held_out = outcome_of(config | {"evaluation": {"folds": 5}})
    assert [row["step"] for row in held_out.curve] == [0, 20, 40, 60]
    assert held_out.curve[-1]["stored_examples"] == 20
    assert held_out.curve[-1]["score"] <= 0.6
    (tmp_path / "same.kb").write_text((tmp_path / "set.kb").read_text())
    same = {"data": {"path": tmp_path / "same.kb"}}
    assert outcome_of(config | {"evaluation": same}).curve[-1]["score"] == 1


def test_folds_part_the_examples_and_share_out_each_class():
    examples = [Labelled(number, "abb"[number % 3]) for number in range(30)]
    folds = stratified_folds(examples, 5, Random(0))
    assert sorted(example for fold in folds for example in fold) == examples
    assert all(Counter(e.label for e in fold) == {"a": 2, "b": 4} for fold in folds)
    assert folds != stratified_folds(examples, 5, Random(1))


def test_scores_by_hand():
    assert score_labels("aab", "abb", numeric=False) == pytest.approx(2 / 3)
    assert score_labels([1, 2, 2], [1, 2, 3], numeric=True) == 0.5


def test_a_score_on_the_training_set_is_named_so(tmp_path):
    config = fixed_set(tmp_path, ["pos", "neg"] * 10, passes=1, evaluation={"folds": 2})
    model = load_model(written(tmp_path, outcome_of(config).model, "model.json"))
    assert model.evaluate().measures == {"score on its own training set": 1}
    assert list(model.evaluate({"data.path": str(tmp_path / "set.kb")}).measures) == ["score"]


def test_a_derived_bias_can_ask_for_some_large_value(tmp_path):
    def kb(loads):
        for n, (first, second) in enumerate(loads):
            facts = f"weight(a,{first}). weight(b,{second}). {'pos' if second > 6 else 'neg'}."
            yield f"begin(model(m{n})). {facts} end(model(m{n})).\n"

    written(tmp_path, "".join(kb((a, b) for a in (1, 2, 3) for b in range(4, 10))), "set.kb")
    written(tmp_path, "classes([pos,neg]).", "set.s")
    config = {"data": {"type": "ace", "path": tmp_path / "set.kb"}, "regressor": "tg"}
    outcome = outcome_of(config | {"passes": 30, "evaluation": {"folds": 2}})
    model = load_model(written(tmp_path, outcome.model, "model.json"))
    new = written(tmp_path, "".join(kb([(1, 12), (1, 8.5), (1, 4.5)])), "new.kb")
    assert [label for _, label in model.label_file(new)] == ["pos", "pos", "neg"]
