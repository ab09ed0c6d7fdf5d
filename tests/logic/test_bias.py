"""Bias files: as people save them, as they get them wrong, and past the limits."""

import os
from random import Random

import numpy as np
import pytest

from rrl import TG, TgR
from rrl.datasets.bongard import Bongard
from rrl.environments.blocks import Blocks
from rrl.environments.tictactoe import TicTacToe
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.facts import split
from rrl.logic.language import Language
from rrl.logic.parser import parse_program
from rrl.logic.refinement import Scope, candidates
from rrl.logic.terms import Term, subterms, write
from rrl.settings import MAX_FILE_BYTES
from tests.manual import follow
from tests.mutations import mutations

WORLD = Blocks(Blocks.Settings(type="blocks"))
CLEAN = WORLD.bias().text
STATES = [WORLD.observe(WORLD.reset(Random(seed)))[0] for seed in range(3)]
VARIED = """
action(move(X,Y)). root(goal_a(A)). type(on(block,block)). max_lookahead(2).
rmode(2: on(+X,-Y)). rmode((clear(+-X), \\+ tall(X))). rmode(load(+X,-N)). rmode(+N > #[1,2.5]).
lookahead(on(X,Y), (clear(Y) ; Y = floor)).
:- table tall/1.
tall(X) :- on(X,Y), on(Y,Z), Z \\= floor.
below(X,Y) :- on(Y,X) ; on(Z,X), below(Z,Y).
load(X,N) :- clear(X), aggregate_all(count, below(_,X), M), N is M * 2 - 1.
"""


def meaning(bias):
    """The candidate tests at the root, and which of them hold in some states."""
    language, scope = Language(bias), Scope(bias, bias.actions[0])
    tests = [str(test.goal) for test in language.probe(scope).tests]
    return tests, language.truths(scope, STATES).tolist()


def from_file(path):
    return Blocks(Blocks.Settings(type="blocks", bias=path)).bias()


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\t").rstrip(),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace(".\n", ".% café\n/* a\nb. */ "),
        CLEAN.replace("floor", "'floor'").replace("clear(", "'clear'("),
        CLEAN.replace("(+", "(\n  + "),
    ],
    ids=["windows", "old-mac", "tabs", "no-break-spaces", "comments", "quotes", "wrapped"],
)
def test_a_file_as_people_save_it_means_the_same(saved, tmp_path):
    (tmp_path / "bias.pl").write_bytes(saved.encode())
    assert meaning(from_file(tmp_path / "bias.pl")) == meaning(WORLD.bias())


def test_a_file_that_is_too_large_or_not_utf8_is_refused(tmp_path):
    (path := tmp_path / "bias.pl").write_bytes(CLEAN.encode("utf-16"))
    with pytest.raises(ValueError, match="is not UTF-8"):
        from_file(path)
    with path.open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(ValueError, match="larger than the limit"):
        from_file(path)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("rmod(clear(+X)).", "rmod is not a declaration; did you mean rmode"),
        ("types(on(block,block)).", "did you mean type"),
        ("Rmode(clear(+X)).", "cannot read"),
        ("type(on(a,b), clear(a)).", "is not a valid line; write type"),
        ("rmode(on(+X,-Y), clear(Y)).", "is not a valid line"),
        ("rmode(-1: clear(+X)).", "is not a valid line"),
        ("rmode(+X).", "signs go on the arguments"),
        ("rmode(clear(+x)).", "a sign goes before a variable"),
        ("rmode(size(+X,#)).", "cannot read"),
        ("rmode(size(+X,#[])).", "write constants as a list"),
        ("rmode(-X > 3).", "cannot run"),
        ("lookahead(on(+X,Y), clear(Y)).", "one literal without signs"),
        ("max_lookahead(-1).", "from 0 to 20"),
        ("max_lookahead(1000000).", "from 0 to 20"),
        ("action(move(X,X)).", "a variable of its own"),
        (":- initialization(main).", "not supported"),
        ("on(a,b), on(b,c).", "does a full stop belong"),
    ],
)
def test_a_faulty_line_is_named(line, message):
    with pytest.raises(InputError, match=f"mine.pl, line 2: .*{message}"):
        Bias(f"rmode(clear(+X)).\n{line}", "mine.pl").check()


@pytest.mark.parametrize("kind", [Blocks, TicTacToe, Bongard])
def test_a_built_in_task_refuses_a_bias_that_needs_other_facts_than_its_own(kind):
    own = kind(kind.Settings(type="")).bias()
    assert own.given_predicates().keys() == set(kind.predicates)

    def bias_with(line):
        file = {"name": "mine.pl", "text": f"\n{line}\n{own.text}"}
        return kind(kind.Settings(type="", bias=file)).bias()

    assert len(bias_with("rmode(rare(+X)). :- dynamic rare/1.").modes) == len(own.modes) + 1
    for line in ("free(X) :- \\+ rare(X). rmode(free(+X)).", "root(rare(R))."):
        with pytest.raises(InputError, match="line 2: this needs rare/1, which no fact or rule"):
            bias_with(line)


def test_an_argument_with_two_types_takes_both():
    bias = Bias("""action(load(C,T)). type(load(crate,truck)).
                   type(red(crate)). type(red(truck)). rmode(red(+X)).""")
    assert [str(it.goal) for it in candidates(Scope(bias, bias.actions[0]))] == ["red(C)", "red(T)"]


def numbers(count):
    return f"#{list(range(count))}"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"rmode(p({numbers(100)},{numbers(100)},{numbers(100)})).", "100,000 candidate tests"),
        (
            f"rmode(p({numbers(400)})). lookahead(p(X), q({numbers(400)})).",
            "100,000 candidate tests",
        ),
        (
            "rmode(p30(-X)). p0(X) :- q(X)."
            + "".join(f"\np{n + 1}(X) :- p{n}(X), p{n}(X)." for n in range(30)),
            "rules unfold past the limit",
        ),
        ("rmode((" + ", ".join(f"e(X{n},X{n + 1})" for n in range(300)) + ")).", "200 goals share"),
        (f"rmode(p({','.join('a' * 300)})).", "limit of 255 arguments"),
    ],
    ids=["constants", "lookahead", "unfolding", "linked goals", "arity"],
)
def test_past_a_limit_comes_a_refusal(text, message):
    with pytest.raises(InputError, match=message):
        TG(text).learn_one(["q(a)"], 1)


@pytest.mark.skipif("NUMBA_DISABLE_JIT" in os.environ, reason="takes an hour uncompiled")
def test_a_search_that_would_take_ages_is_stopped():
    model = TG("rmode((n(A), n(B), n(C), n(D), A + B + C + D < 0)).")
    with pytest.raises(InputError, match="limit of 1,000,000,000 steps"):
        model.learn_one([("n", number) for number in range(1000)], 1)


def test_a_rule_that_never_ends_is_named_and_the_learner_lives_on():
    model = TG(
        "rmode(depth(-X,#[5])).\ndepth(X,0) :- top(X).\n"
        "depth(Y,N) :- depth(X,M), on(X,Y), N is M + 1."
    )
    with pytest.raises(InputError, match=r"depth/2 \(bias, line 3\).*never end"):
        model.learn_one(["top(a)", "on(a,b)", "on(b,a)"], 1)
    model.learn_one(["top(a)", "on(a,b)"], 3)
    assert model.predict_one([]) == 3


def grafts(text, count, seed=0):
    """Puts some of a text's terms in the place of others, which keeps it readable."""
    rng, whole = Random(seed), Term("", tuple(clause.term for clause in parse_program(text, "")))
    parts = [Term("[]"), "fail", "true", 0, -1, 1e300, *list(subterms(whole))[1:]]

    def graft(value):
        if rng.random() < 2 / len(parts):
            return rng.choice(parts)
        return Term(value.name, tuple(map(graft, value.args))) if isinstance(value, Term) else value

    for _ in range(count):
        yield "".join(f"{write(graft(clause))} .\n" for clause in whole.args)


def runs(text):
    examples = [state.only(action) for state in STATES for action in split(state.actions)]
    try:
        model = TgR(text, min_samples=3, period=1, significance=0.5, max_nodes=7)
        model.learn_many(examples, np.arange(len(examples)) % 3)
        model.bias.check()
        return all(model.show(format) for format in ("text", "prolog", "svg"))
    except InputError:
        return False


@pytest.mark.parametrize("damage", [mutations, grafts])
def test_a_damaged_bias_runs_or_gives_a_message(damage):
    assert 5 < sum(map(runs, damage(VARIED, 200))) < 190


def test_the_manual_page_runs(tmp_path, capsys):
    follow("docs/bias.md", tmp_path)
    assert "above(X,Y)?" in capsys.readouterr().out
