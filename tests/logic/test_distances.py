"""`min` tables, against scipy's shortest paths."""

from random import Random

import numpy as np
import pytest
from scipy.sparse.csgraph import shortest_path

from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.engine import Engine
from rrl.logic.facts import pack, unpack
from rrl.logic.parser import parse_term

RULES = """
:- table dist(_,_,min), near(index,min).
dist(X,X,0) :- node(X).
dist(S,Y,N) :- dist(S,X,M), road(X,Y), N is M + 1.
dist(S,Y,N) :- N is 1 + M, (rail(X,Y) ; rail(Y,X)), dist(S,X,M).
near(0,0).
near(Y,N) :- near(X,M), M < 2, dist(X,Y,1), N is M + 1.
"""


def answers(engine, query, facts):
    goal = parse_term(query)
    (packed,) = engine.answers([engine.compile(goal, output=goal)], pack(facts))
    return sorted(term.args for term in unpack(packed))


def test_distances_are_the_shortest_over_all_rules():
    rng, engine = Random(0), Engine(Bias(RULES).rules)
    for size in [*range(1, 25), 80]:
        links, facts = np.zeros((size, size)), [("node", node) for node in range(size)]
        for _ in range(size * 3 // 2):
            kind, start, end = rng.choice(["road", "rail"]), *rng.choices(range(size), k=2)
            facts.append((kind, start, end))
            links[start, end] = 1
            links[end, start] += kind == "rail"
        lengths = shortest_path(links, unweighted=True)
        expected = [(*pair, n) for pair, n in np.ndenumerate(lengths) if np.isfinite(n)]
        assert answers(engine, "dist(X,Y,N)", facts) == expected
        assert answers(engine, "dist(X,Y,2)", facts) == [row for row in expected if row[2] == 2]
        assert answers(engine, "near(Y,N)", facts) == [
            (end, n) for start, end, n in expected if start == 0 and n <= 2
        ]


WEIGHTED = """
:- table cost(_,_,min).
cost(X,X,0) :- node(X).
cost(S,Y,N) :- cost(S,X,M), road(X,Y,W), N is M + W.
"""


def test_weighted_distances_are_the_least_sums():
    rng, engine = Random(0), Engine(Bias(WEIGHTED).rules)
    for size in [*range(2, 20), 60]:
        links = np.zeros((size, size))
        for _ in range(3 * size):
            links[*rng.sample(range(size), 2)] = rng.choice([0.25, 1, 1, 7, 30])
        facts = [("node", node) for node in range(size)]
        facts += [("road", *pair, length) for pair, length in np.ndenumerate(links) if length]
        lengths = np.ndenumerate(shortest_path(links))
        expected = [(*pair, total) for pair, total in lengths if np.isfinite(total)]
        assert answers(engine, "cost(X,Y,N)", facts) == expected


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (":- table far(_,max).", "far.* is not supported"),
        (":- table far(min,_).", "far.* is not supported"),
        ("d(X,1) :- e(X,_).", "must end in 0"),
        ("d(Y,N) :- d(X,M), e(X,Y,W), N is M * W.", "must add a length"),
        ("d(Y,N) :- d(X,M), e(X,Y), N is M + M.", "must add a length"),
        ("d(Y,N) :- d(X,M), d(Y,_), N is M + 1.", "call it once"),
        ("d(Y,N) :- (d(X,M) ; e(X,M)), e(X,Y), N is M + 1.", "outside any disjunction"),
        ("d(Y,N) :- d(X,M), e(X,Y), M > 2, N is M + 1.", "only to add to"),
        ("d(Y,N) :- via(Y,N). via(Y,N) :- d(Y,N).", "not through via/2"),
    ],
)
def test_other_shapes_are_refused(line, message):
    with pytest.raises(InputError, match=f"line 2: .*{message}"):
        Bias(f":- table d(_,min). d(a,0).\n{line}")


def test_a_state_cannot_add_distances():
    with pytest.raises(InputError, match="near/2 is a `min` table"):
        answers(Engine(Bias(RULES).rules), "near(X,N)", ["near(a,5)"])


@pytest.mark.parametrize("size", [10, 20_000])
def test_a_table_follows_the_state_even_if_the_first_one_outgrows_the_memory(size):
    engine = Engine(Bias(":- table lit/1. lit(X) :- lamp(X), on(X).").rules)
    lamps = [("lamp", number) for number in range(size)]
    assert answers(engine, "lit(X)", [("on", 1), *lamps]) == [(1,)]
    goal = parse_term("lit(X)")
    query = engine.compile(goal, output=goal)
    lit = [unpack(*engine.answers([query], pack([("on", it), *lamps]))) for it in (2, 3)]
    assert [[term.args for term in terms] for terms in lit] == [[(2,)], [(3,)]]
