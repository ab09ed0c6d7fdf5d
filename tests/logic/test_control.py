"""Cuts, conditions and `member/2`, against the real SWI-Prolog running the same rules."""

import shutil
import subprocess
from random import Random

import pytest

from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.logic.engine import Engine
from rrl.logic.facts import pack, unpack
from rrl.logic.parser import parse_program, parse_term
from rrl.logic.refinement import Scope, candidates
from rrl.logic.rules import Rules

RULES = r"""
heavy(X) :- weight(X,W), W > 6, !.
band(W,high) :- W > 6, !.
band(W,middle) :- W > 3, !.
band(_,low).
banded(X,B) :- weight(X,W), band(W,B).
larger(A,B,A) :- A >= B, !.
larger(_,B,B).
grade(X,G) :- heavy(X), !, G = a.
grade(X,G) :- weight(X,W), ( W > 4 -> G = b ; W > 2 -> G = c ; G = d ).
listed(X) :- weight(X,W), member(W,[1,8,9]).
tagged(X,T) :- tags(X,Tags), member(T,Tags).
either(X) :- weight(X,W), weight(a,V), memberchk(2,[W,V]).
lightest(X) :- weight(X,W), forall(weight(_,V), W =< V).
"""
QUERIES = [
    "item(X), heavy(X)",
    "banded(X,B)",
    "item(X), banded(X,low)",
    "weight(a,A), weight(b,B), larger(A,B,C)",
    "item(X), grade(X,G)",
    "listed(X)",
    "tagged(X,T)",
    "item(X), \\+ tagged(X,glass)",
    "item(X), either(X)",
    "lightest(X)",
    "item(X), once(tagged(X,wood))",
]


def answers(rules, query, facts):
    engine, goal = Engine(Rules(parse_program(rules, "r.pl", lenient=True))), parse_term(query)
    output = parse_term(f"found({','.join(v for v in 'XABCGT' if v in query)})")
    return set(unpack(engine.answers([engine.compile(goal, output=output)], pack(facts))[0]))


@pytest.mark.skipif(not shutil.which("swipl"), reason="needs SWI-Prolog")
@pytest.mark.parametrize("seed", range(3))
def test_the_answers_are_prologs(tmp_path, seed):
    rng = Random(seed)
    facts = [f"item({name})" for name in "abcdefgh"]
    facts += [f"weight({name},{rng.randrange(10)})" for name in "abcdefgh"]
    facts += [f"tags({n},[{','.join(rng.sample(['glass', 'wood', 'dry'], 2))}])" for n in "abcde"]
    lines = [f"{fact}." for fact in facts] + [RULES]
    for query in QUERIES:
        found = f"found({','.join(v for v in 'XABCGT' if v in query)})"
        lines.append(f":- findall({found}, ({query}), All), writeq(all(All)), nl.")
    (tmp_path / "p.pl").write_text("\n".join(lines))
    done = subprocess.run(
        ["swipl", "-g", "halt", tmp_path / "p.pl"], capture_output=True, text=True
    )
    expected = [set(parse_term(line).args[0].args) for line in done.stdout.splitlines()]
    assert [answers(RULES, query, facts) for query in QUERIES] == expected


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("p(X) :- q(X), q(Y), !, Y > X.", "keeps only the first"),
        ("p(X) :- q(X), (q(Y) -> Y > X ; true).", "keeps only the first Y"),
        ("p(X) :- q(X), !. p(X) :- p(Y), X is Y - 1.", "cut is not supported in .* recursive"),
        ("p(X) :- member(X,_).", "cannot run"),
        ("p(X) :- q(L), member(X,L).", "member/2 is Prolog's; .* dynamic"),
        ("p(X) :- q(Y), X #= Y + 1.", "line 1: cannot read '#= Y"),
    ],
)
def test_what_would_mean_something_else_is_refused(rules, message):
    with pytest.raises(InputError, match=message):
        answers(rules, "p(X)", ["q(1)", "member(ann,club)"])


@pytest.mark.parametrize(
    "other",
    [
        "near(X,Y) :- Y #= X + 1, X in 1..9.",
        ":- op(700, xfx, ===>).\nleads(X,Y) :- X ===> Y.",
        "greeting --> [hello], name.",
        "first(X) :- q(X) *-> true ; {X > 0}.",
        "member(X,[X|_]). member(X,[_|T]) :- member(X,T).",
    ],
)
def test_rules_that_nothing_needs_may_be_in_any_prolog(other):
    assert len(answers(f"{other}\np(X) :- q(L), member(X,L).", "p(X)", ["q([a,b])"])) == 2


@pytest.mark.parametrize("lost", ["q(2).", "p(X) :- q(X).", "done."])
def test_a_missing_full_stop_never_swallows_a_clause(lost):
    with pytest.raises(InputError, match="line 2: cannot read"):
        parse_program(f"unused(X) :- q(X)\n{lost}", "r.pl", lenient=True)


def test_a_repeated_type_variable_asks_for_one_type():
    bias = Bias("""action(go(A,B,C)). type(go(van,van,town)). type(age(van,years)). type(X = X).
                   rmode(+X = +Y). rmode((age(A,-N), N = +Z)).""")
    assert [str(it.goal) for it in candidates(Scope(bias, bias.actions[0]))] == ["A = B", "B = A"]
