"""Learning a Bongard concept, beside re3py's tree. Reading its input files is not timed."""

import contextlib
import io
from collections.abc import Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from re3py.data.data_and_statistics import Dataset
from re3py.learners.core.heuristic import HeuristicGini
from re3py.learners.tree import TEST_VALUE_MEMO, DecisionTree

from experiments.bench.measuring import Row, rates, timed
from rrl import TG
from rrl.datasets.base import Labelled
from rrl.datasets.bongard import Bongard
from rrl.logic.facts import unpack
from rrl.running.scoring import score_labels

EXAMPLES = 2000
LONGEST_TEST = 3  # with fewer literals in a test, re3py does not find the concept
SETTINGS = """
[Relations]
label(Scene, nominal)
circle(Scene, Object)
triangle(Scene, Object)
in(Object, Object)
[Aggregates]
sum
[AtomTests]
circle(old, new)
circle(old, old)
triangle(old, new)
triangle(old, old)
in(old, new)
"""


def rows() -> Iterator[Row]:
    stream = Bongard(Bongard.Settings(type="bongard"))
    training, held_out = (stream.test_examples(EXAMPLES, Random(seed)) for seed in (0, 1))
    bias, truths = stream.bias(), [each.label for each in held_out]
    scenes = [[(fact.name, *fact.args) for fact in unpack(it.situation.facts)] for it in training]
    targets = [float(each.label == "positive") for each in training]
    data = _for_re3py(training + held_out)
    tested, data.target_data = data.target_data[EXAMPLES:], data.target_data[:EXAMPLES]

    def learn() -> TG:
        model = TG(bias)
        model.learn_many(scenes, targets)
        return model

    def learn_with_re3py() -> DecisionTree:
        TEST_VALUE_MEMO.clear()  # or else a repeat would reuse the answers of the last
        tree = DecisionTree(
            HeuristicGini(),
            max_number_atom_tests=LONGEST_TEST,
            allowed_atom_tests=data.settings.get_atom_tests_structured(),
            allowed_aggregators=["sum"],  # the quickest choice that finds the concept
        )
        tree.fit(data)
        return tree

    ours, model = timed(learn)
    with contextlib.redirect_stdout(io.StringIO()):
        theirs, tree = timed(learn_with_re3py)
    fits = model.predict_many(each.situation for each in held_out).tolist()
    own = score_labels([stream.classes[fit < 0.5] for fit in fits], truths, False)
    note = f"accuracy {own:.3f} against {score_labels(tree.predict_all(tested), truths, False):.3f}"
    yield rates(f"Bongard concept, {EXAMPLES:,} examples", EXAMPLES, ours, "re3py", theirs, note)


def _for_re3py(examples: list[Labelled]) -> Dataset:
    """One database for all scenes, in which each object has a name of its own."""
    facts, labels = [], []
    for number, (situation, label) in enumerate(examples):
        labels.append(f"label(s{number}, {label})")
        for name, objects in unpack(situation.facts):
            arguments = [f"s{number}"] * (name != "in") + [f"s{number}{it}" for it in objects]
            facts.append(f"{name}({', '.join(arguments)})")
    texts = {"settings": SETTINGS, "facts": "\n".join(facts), "labels": "\n".join(labels)}
    with TemporaryDirectory() as folder:
        for name, text in texts.items():
            Path(folder, name).write_text(text, "utf-8")
        return Dataset(*(str(Path(folder, name)) for name in texts))
