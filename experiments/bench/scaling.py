"""How time grows when one size grows tenfold: facts, objects, candidates and rules."""

from collections.abc import Callable, Iterator
from functools import partial
from random import Random

from experiments.bench.measuring import Row, grown, timed
from rrl import KBR, RIB, TG, TRENDI, TgR, example
from rrl.environments.blocks import Blocks
from rrl.logic.parser import parse_program
from rrl.regressors import Regressor

Work = Callable[[], object]


def reading(facts: int) -> Work:
    text = "".join(f"atom(d{n // 30},d{n}_1,c,22,-0.117).\n" for n in range(facts))
    return lambda: parse_program(text, "facts")


def candidate_tests(count: int) -> Work:
    rng = Random(0)
    examples = [example([("has", rng.randrange(count)), ("has", n % 4)]) for n in range(2000)]
    bias = f"rmode(has(#{list(range(count))}))."
    return lambda: TG(bias).learn_many(examples, [n % 4 for n in range(2000)])


def chained_tables(count: int) -> Work:
    rules = [f":- table p{n + 1}/1. p{n + 1}(X) :- p{n}(X), q(X)." for n in range(count)]
    bias = "\n".join([*rules, f"rmode(p{count}(-X))."])
    return lambda: TG(bias).learn_one(["p0(a)", "q(a)"], 1)


def graphs(kind: type[Regressor], facts: int) -> Work:
    """Learns and predicts 300 random graphs with coloured vertices."""
    rng, names = Random(0), [f"o{n}" for n in range(facts // 2)]
    examples = [
        example(
            [("edge", name, rng.choice(names)) for name in names]
            + [(rng.choice(["red", "blue", "grey"]), name) for name in names]
        )
        for _ in range(300)
    ]
    targets = [rng.random() for _ in examples]

    def learn_and_predict() -> None:
        model = kind("rmode(edge(+-X,+-Y)). rmode(red(+X)). rmode(blue(+X)).")
        model.learn_many(examples, targets)
        model.predict_many(examples)

    return learn_and_predict


def larger_world(kind: type[Regressor], blocks: int) -> Work:
    """Scores every move in 20 states, after learning the exact values of moves in small worlds."""
    small, large = (Blocks(Blocks.Settings(type="blocks", blocks=n)) for n in ((3, 5, 10), blocks))
    rng, model = Random(0), kind(small.bias(), metric=small.metric())
    for _ in range(1000):
        state = small.reset(rng)
        action = rng.choice(small.actions(state))
        steps_left = small.fewest_steps(small.step(state, action, rng)[0])
        model.learn_one(example(small.facts(state), action), 0.9**steps_left)
    situations = [large.observe(large.reset(rng))[0] for _ in range(20)]
    return lambda: model.predict(situations)


def rows() -> Iterator[Row]:
    cases: list[tuple[str, Callable[[int], Work], int]] = [
        ("Facts read from text", reading, 5000),
        ("Candidate tests, TG", candidate_tests, 1000),
        ("Tables that build on each other", chained_tables, 40),
    ]
    for kind in (TG, TgR, TRENDI, RIB, KBR):
        cases.append((f"Facts in each example, {kind.__name__}", partial(graphs, kind), 200))
        cases.append((f"Blocks in each state, {kind.__name__}", partial(larger_world, kind), 30))
    for name, prepare, size in cases:
        yield grown(name, size, timed(prepare(size))[0], timed(prepare(10 * size))[0])
