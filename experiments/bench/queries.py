"""Conjunctive queries about the moves in states of ten blocks, beside SWI-Prolog.

Prolog gets every help: compiled clauses, literals in the order that our compiler chooses, and each
state as static facts with `above` worked out beforehand. Our time covers loading each state and
deriving `above`.
"""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from experiments.bench.measuring import REPEATS, Row, rates, timed
from rrl.environments.blocks import Blocks
from rrl.logic.bias import Bias
from rrl.logic.engine import Engine
from rrl.logic.facts import Situation, unpack
from rrl.logic.goals import in_order
from rrl.logic.language import Language
from rrl.logic.refinement import Scope
from rrl.logic.terms import Term, Var, conjunction, variables

QUERIES, STATES, ROUNDS = 100, 50, 20
BACKGROUND = """
action(move(X,Y)).
type(move(moved,destination)).
above(X,Y) :- on(X,Y), Y \\= floor.
above(X,Z) :- on(X,Y), above(Y,Z).
"""
MOVE = Term("move", (Var("X"), Var("Y")))
ARITIES = {"on": 2, "above": 2, "clear": 1, "goal_a": 1, "goal_b": 1}

DRIVER = f"""
main :-
    forall(between(1, {REPEATS}, _), time_rounds),
    aggregate_all(count, (state(S), S:move(X,Y), query(Q), once(call(S:Q, X, Y))), Holding),
    writeln(Holding).

time_rounds :-
    statistics(cputime, Start),
    forall((between(1, {ROUNDS}, _), state(S)), S:ask_all),
    statistics(cputime, End),
    Seconds is End - Start,
    writeln(Seconds).
"""


def rows() -> Iterator[Row]:
    rng, world = Random(0), Blocks(Blocks.Settings(type="blocks", blocks=10))
    states = [world.observe(world.reset(rng))[0] for _ in range(STATES)]
    queries = _telling_queries(rng, states)
    theirs, holding = _in_prolog(queries, states)
    # A mode with a limit is compiled apart from all others, and so shares no literal with them.
    for how, limit in (("as one node's candidates", ""), ("each on its own", "1:")):
        language, scope = _as_candidates(queries, limit)
        ours, truths = timed(partial(language.truths, scope, states * ROUNDS))
        if holding * ROUNDS != truths.sum():
            raise RuntimeError("SWI-Prolog and the matcher disagree")
        work, note = (
            f"Queries of 3 to 5 literals, {how}",
            f"both find that {truths.mean():.0%} hold",
        )
        yield rates(work, truths.size, ours, "SWI-Prolog", theirs, note)


def _random_query(rng: Random) -> Term:
    """Each literal shares a variable with the move or with an earlier literal."""
    known, literals, length = variables(MOVE), {}, rng.randint(3, 5)
    while len(literals) < length:
        (name,) = rng.choices(list(ARITIES), [4, 4, 2, 1, 1])
        first = rng.choice(known)
        others = [v for v in known if v != first] + [Var(f"V{len(known)}")] * len(known)
        args = rng.sample([first, rng.choice(others)][: ARITIES[name]], ARITIES[name])
        literals[Term(name, tuple(args))] = None
        known = variables(*known, *args)
    return conjunction(literals)


def _telling_queries(rng: Random, states: list[Situation]) -> list[Term]:
    """Most random queries can never hold, and would fail at their first literal."""
    queries = list(dict.fromkeys(_random_query(rng) for _ in range(20 * QUERIES)))
    language, scope = _as_candidates(queries)
    shares = zip(queries, language.truths(scope, states).mean(axis=0), strict=True)
    return rng.sample([query for query, share in shares if 0.05 < share < 0.95], QUERIES)


def _as_candidates(queries: list[Term], limit: str = "") -> tuple[Language, Scope]:
    lines = [
        f"q{n}(X,Y) :- {query}. type(q{n}(moved,destination)). rmode({limit} q{n}(+X,+Y))."
        for n, query in enumerate(queries)
    ]
    bias = Bias("\n".join([BACKGROUND, *lines]))
    return Language(bias), Scope(bias, MOVE)


def _in_prolog(queries: list[Term], states: list[Situation]) -> tuple[float, int]:
    """The seconds for all rounds, and how often a query holds in one. Each state is a module."""
    engine, known = Engine(Bias(BACKGROUND).rules), frozenset(variables(MOVE))
    above = Term("above", MOVE.args)
    derived = [engine.compile(above, output=above)]
    clauses = []
    for n, query in enumerate(queries):
        steps = in_order(engine.rules.unfold(query, known, "query"), known, frozenset())
        clauses.append(f"q{n}(X,Y) :- {conjunction(goal.term for goal, _, _ in steps)}")
    asked = ", ".join(f"(q{n}(X,Y) -> true ; true)" for n in range(len(queries)))
    clauses.append(f"ask_all :- move(X,Y), {asked}, fail ; true")
    lines = [":- style_check(-singleton).", DRIVER, *(f"query(q{n})." for n in range(len(queries)))]
    lines += [f"state(s{number})." for number in range(len(states))]
    for number, state in enumerate(states):
        facts = unpack(state.facts + state.actions + engine.answers(derived, state.facts)[0])
        facts.sort(key=lambda fact: fact.name)
        lines += [f"s{number}:({clause})." for clause in [*facts, *clauses]]
    with TemporaryDirectory() as folder:
        program = Path(folder, "queries.pl")
        program.write_text("\n".join(lines), "utf-8")
        command = ["swipl", "-O", "-g", "main", "-t", "halt", program]
        *times, holding = subprocess.check_output(command).split()
    return min(map(float, times)), int(holding)
