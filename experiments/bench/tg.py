"""TG beside river's Hoeffding tree. Our time covers packing the facts and running the tests."""

from collections.abc import Iterator
from random import Random

from river.tree import HoeffdingTreeRegressor

from experiments.bench.features import BIAS, random_moves
from experiments.bench.measuring import Row, rates, timed
from rrl import TG, example
from rrl.experiment.scoring import score_labels

EXAMPLES = 20_000


def rows() -> Iterator[Row]:
    moves, held_out = random_moves(EXAMPLES, Random(0)), random_moves(2000, Random(1))
    values, truths = [move.value for move in moves], [move.value for move in held_out]
    names = list(moves[0].features)

    def in_batches() -> TG:
        model = TG(BIAS)
        model.learn_many((example(move.facts, move.action) for move in moves), values)
        return model

    def one_by_one() -> TG:
        model = TG(BIAS)
        for move in moves:
            model.learn_one(example(move.facts, move.action), move.value)
        return model

    def with_river(nominal: list[str]) -> HoeffdingTreeRegressor:
        model = HoeffdingTreeRegressor(leaf_prediction="mean", nominal_attributes=nominal)
        for move in moves:
            model.learn_one(move.features, move.value)
        return model

    both_ways = [timed(lambda: with_river(names)), timed(lambda: with_river([]))]
    theirs, peer = min(both_ways, key=lambda result: result[0])
    peer_fit = score_labels([peer.predict_one(move.features) for move in held_out], truths, True)
    for method, learn in (("learn_many", in_batches), ("learn_one", one_by_one)):
        ours, model = timed(learn)
        guesses = model.predict_many(example(move.facts, move.action) for move in held_out)
        note = f"R² {score_labels(guesses.tolist(), truths, True):.2f} against {peer_fit:.2f}"
        yield rates(f"TG, {len(names)} tests, `{method}`", EXAMPLES, ours, "river", theirs, note)
