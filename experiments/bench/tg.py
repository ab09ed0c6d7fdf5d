"""TG beside river's Hoeffding tree.

Each is handed examples that are ready in its own form: river the outcomes of the 100 tests, and TG
the facts, on which it runs the tests itself. In the last row TG's time also covers making its
examples from tuples.
"""

from collections.abc import Iterable, Iterator
from random import Random

from river.tree import HoeffdingTreeRegressor

from experiments.bench.features import BIAS, random_moves
from experiments.bench.measuring import Row, rates, timed
from rrl import TG, example
from rrl.logic.facts import Situation
from rrl.running.scoring import score_labels

EXAMPLES = 20_000


def rows() -> Iterator[Row]:
    moves, held_out = random_moves(EXAMPLES, Random(0)), random_moves(2000, Random(1))
    values, truths = [move.value for move in moves], [move.value for move in held_out]
    names = list(moves[0].features)

    def in_batches(examples: Iterable[Situation]) -> TG:
        model = TG(BIAS)
        model.learn_many(examples, values)
        return model

    def one_by_one() -> TG:
        model = TG(BIAS)
        for move in moves:
            model.learn_one(move.example, move.value)
        return model

    def with_river(nominal: list[str]) -> HoeffdingTreeRegressor:
        model = HoeffdingTreeRegressor(leaf_prediction="mean", nominal_attributes=nominal)
        for move in moves:
            model.learn_one(move.features, move.value)
        return model

    both_ways = [timed(lambda: with_river(names)), timed(lambda: with_river([]))]
    theirs, peer = min(both_ways, key=lambda result: result[0])
    peer_fit = score_labels([peer.predict_one(move.features) for move in held_out], truths, True)
    ways = {
        "`learn_many`": lambda: in_batches(move.example for move in moves),
        "`learn_one`": one_by_one,
        "`learn_many` from tuples": lambda: in_batches(example(m.facts, m.action) for m in moves),
    }
    for way, learn in ways.items():
        ours, model = timed(learn)
        guesses = model.predict_many(move.example for move in held_out)
        note = f"R² {score_labels(guesses.tolist(), truths, True):.2f} against {peer_fit:.2f}"
        yield rates(f"TG, {len(names)} tests, {way}", EXAMPLES, ours, "river", theirs, note)
