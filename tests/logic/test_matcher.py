from random import Random

import pytest

from rrl.errors import InputError
from rrl.logic.engine import Engine
from rrl.logic.facts import pack, pack_fact, unpack
from rrl.logic.parser import parse_program, parse_term
from rrl.logic.rules import Rules
from rrl.logic.terms import Term, Var
from tests import naive

STRATA = [
    """path(X,Y) :- edge(X,Y).   path(X,Z) :- path(X,Y), path(Y,Z).
       odd(X,Y) :- edge(X,Y) ; edge(X,Z), even(Z,Y).   even(X,Y) :- edge(X,Z), odd(Z,Y).
       either(X,Y) :- edge(X,Y) ; edge(Y,X).   loop(X,X) :- red(X).   loop(0,1) :- red(2).""",
    """sink(X) :- red(X), \\+ path(X,_).
       degree(X,N) :- red(X), aggregate_all(count, either(X,_), N).""",
]
ARITIES = {"edge": 2, "red": 1, "tri": 3, "path": 2, "even": 2, "either": 2, "loop": 2}
ARITIES |= {"sink": 1, "degree": 2}


def engine_for(text):
    return Engine(Rules(parse_program(text, "rules.pl")))


def ask(engine, goal, output, facts, static=()):
    query = engine.compile(parse_term(goal), output=parse_term(output))
    return {fact.args for fact in unpack(engine.answers([query], pack(facts), pack(static))[0])}


def random_facts(rng):
    objects = rng.randint(2, 6)
    return sorted(
        {
            Term(name, tuple(rng.randrange(objects) for _ in range(ARITIES[name])))
            for name in ("edge", "red", "tri")
            for _ in range(rng.randint(0, 12))
        }
    )


def random_literal(rng, names="ABCDE"):
    name = rng.choice(list(ARITIES))
    args = [rng.choice([*names, *names, "1", "2"]) for _ in range(ARITIES[name])]
    return f"{name}({','.join(args)})", {arg for arg in args if arg.isalpha()}


def random_query(rng):
    goals, bound = [], set()
    for _ in range(rng.randint(1, 5)):
        literal, own = random_literal(rng)
        old = sorted(bound) or ["1"]
        kind = rng.choice(["plain"] * 4 + ["not", "compare", "is", "or", "count"])
        if kind == "not":
            literal, own = f"\\+ ({literal}, {random_literal(rng)[0]})", set()
        elif kind == "compare":
            test = rng.choice(["<", ">=", "=\\=", "\\=", "==", "=<"])
            literal, own = f"{rng.choice(old)} {test} {rng.choice(old)}", set()
        elif kind == "is":
            literal, own = f"E is max({rng.choice(old)} * 2 - {rng.choice(old)}, 0)", {"E"}
        elif kind == "or":
            literal, own = (
                f"(edge({rng.choice(old)},D) ; red(D), {random_literal(rng, old)[0]})",
                {"D"},
            )
        elif kind == "count":
            literal, own = f"aggregate_all(count, {literal}, N)", {"N"}
        goals.append(literal)
        bound |= own
    shown = rng.sample(sorted(bound), rng.randint(0, len(bound)))
    return ", ".join(goals), f"found({','.join(['x', *shown])})"


@pytest.mark.parametrize("seed", range(12))
def test_agrees_with_a_naive_solver(seed):
    rng = Random(seed)
    engine = engine_for("\n".join(STRATA) + "\n:- table degree/2." * (seed % 2))
    strata = [[clause.term for clause in parse_program(text, "")] for text in STRATA]
    answered = 0
    for _ in range(6):
        facts = random_facts(rng)
        known = naive.consequences(strata, facts)
        static = [fact for fact in facts if fact.name == "edge" and rng.random() < seed % 3 / 2]
        changing = [fact for fact in facts if fact not in static]
        for _ in range(40):
            goal, output = random_query(rng)
            expected = {
                tuple(naive.value_of(arg, found) for arg in parse_term(output).args)
                for found in naive.solutions(parse_term(goal), known, {})
            }
            assert ask(engine, goal, output, changing, static) == expected, goal
            answered += bool(expected)
    assert answered > 40


def test_static_tables_follow_the_static_facts_and_changing_ones_the_state():
    engine = engine_for(STRATA[0])
    query = engine.compile(parse_term("path(a,Y)"), output=parse_term("to(Y)"))

    def reached(facts, static):
        return {
            fact.args[0] for fact in unpack(engine.answers([query], pack(facts), pack(static))[0])
        }

    assert reached([], ["edge(a,b)"]) == {"b"}
    assert reached([], ["edge(a,c)"]) == {"c"}
    assert reached(["edge(c,d)"], ["edge(a,c)"]) == {"c", "d"}
    assert reached([], ["edge(a,c)"]) == {"c"}


def test_inputs_come_from_a_fact():
    engine = engine_for("")
    query = engine.compile(parse_term("on(X,Y)"), [Var("X")], parse_term("under(Y)"))
    found = engine.answers([query], pack(["on(a,b)", "on(b,c)"]), inputs=pack_fact("lift(b)"))
    assert unpack(found[0]) == [Term("under", ("c",))]


def test_thousands_of_objects():
    chain = [("edge", f"n{i}", f"n{i + 1}") for i in range(3000)]
    engine = engine_for("reach(n0). reach(Y) :- reach(X), edge(X,Y).")
    assert len(ask(engine, "reach(X)", "found(X)", chain)) == 3001


def test_unconnected_parts_do_not_multiply():
    goal = ", ".join(f"red(X{i})" for i in range(30)) + ", edge(Y,Y)"
    facts = [("red", i) for i in range(50)] + [("edge", 1, 2)]
    assert ask(engine_for(""), goal, "found", facts) == set()


def test_numbers_lists_and_facts_with_variables():
    engine = engine_for("equals(X,X). heavy(X) :- weight(X,W), abs(W) / 2 > 0.5.")
    facts = ["weight(a,-1.5)", "weight(b,1)", "weight(c,unknown)", "ring([a,[b]])"]
    assert ask(engine, "heavy(X)", "found(X)", facts) == {("a",)}
    assert ask(engine, "weight(X,W), equals(W,1.0)", "found(X)", facts) == {("b",)}
    assert ask(engine, "ring([a,[b]])", "found", facts) == {()}
    assert ask(engine, "X is -7 // 2, Y is -7 mod 2", "found(X,Y)", facts) == {(-3, 1)}


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("p(X) :- q(X), \\+ p(X).", "line 1: p/1 depends on its own negation"),
        ("\np(X) :- q(X), atom(X).", "line 2: Prolog's atom/1 is not supported"),
        ("p(X) :- X > 3.", "line 1: cannot run X > 3"),
        ("p(X) :- q([X|_]).", "line 1: .* variables inside a list"),
        ("p(X) :- q(Y), X is sqrt(Y).", "sqrt/1 is unknown"),
        ("p(X) :- q(X). q(X) :- r(X).", "q/1 has both facts and rules"),
    ],
)
def test_refuses_what_it_cannot_run(rules, message):
    with pytest.raises(InputError, match=message):
        ask(engine_for(rules), "p(X)", "found(X)", ["q(1)"])


def test_a_rule_that_no_query_needs_is_let_be():
    assert ask(engine_for("p(X) :- findall(Y,q(Y),X)."), "q(X)", "found(X)", ["q(1)"]) == {(1,)}
