from random import Random

import numpy as np
import pytest

from rrl.environments.blocks import Blocks
from rrl.logic import refinement
from rrl.logic.bias import Bias
from rrl.logic.facts import example, split, unpack
from rrl.logic.language import Language
from rrl.logic.parser import parse_program, parse_term
from rrl.logic.refinement import Scope, candidates
from rrl.logic.terms import conjunction, variables
from rrl.trees.tree import Tree
from tests import naive


def scope_of(text, *path):
    bias = Bias(text)
    scope = Scope(bias, bias.actions[0])
    for goal in path:
        scope = scope.extend(next(test for test in candidates(scope) if str(test.goal) == goal))
    return scope


def allowed(text, *path):
    return [str(test.goal) for test in candidates(scope_of(text, *path))]


@pytest.mark.parametrize(
    ("mode", "tests"),
    [
        ("p(+X)", ["p(A)", "p(B)"]),
        ("p(-X)", ["p(_1)"]),
        ("p(+-X)", ["p(A)", "p(B)", "p(_1)"]),
        ("p(+X,+Y)", ["p(A,B)", "p(B,A)"]),
        ("p(+X,X)", ["p(A,A)", "p(B,B)"]),
        ("p(#[red,2.5],_)", ["p(red,_)", "p(2.5,_)"]),
        ("(p(+X,Y), Y > #[1])", ["p(A,_2), _2 > 1", "p(B,_2), _2 > 1"]),
        ("\\+ p(+X)", ["\\+ p(A)", "\\+ p(B)"]),
    ],
)
def test_the_signs_of_a_mode(mode, tests):
    assert allowed(f"action(go(A,B)). rmode({mode}).") == tests


def test_types_narrow_the_variables_and_an_untyped_place_takes_any():
    bias = """action(load(C,T)). type(load(crate,truck)). type(in(crate,_)).
              rmode(in(+X,+Y)). rmode(near(+X))."""
    assert allowed(bias) == ["in(C,T)", "near(C)", "near(T)"]


def test_a_test_hands_on_its_new_variables_with_their_types():
    bias = "type(in(part,box)). type(red(part)). rmode(1: in(-X,-Y)). rmode(red(+X))."
    assert allowed(bias) == ["in(_1,_2)"]
    assert allowed(bias, "in(_1,_2)") == ["red(V1)"]


def test_a_count_prefix_bounds_the_uses_on_one_path():
    bias = "rmode(2: p(-X))."
    assert allowed(bias, "p(_1)") == ["p(_1)"]
    assert allowed(bias, "p(_1)", "p(_1)") == []


def test_negation_and_counting_keep_their_own_variables():
    bias = "rmode(1: \\+ p(-X)). rmode(1: aggregate_all(count, p(X), -N)). rmode(q(+X))."
    assert "q(V1)" not in allowed(bias, "\\+ p(_1)")
    assert allowed(bias, "\\+ p(_1)", "aggregate_all(count,p(_1),_2)") == ["q(V1)"]


def test_lookahead_lengthens_tests_as_often_as_allowed():
    bias = "action(go(A)). rmode(next(+X,-Y)). lookahead(next(X,Y), next(Y,-Z))."
    chain = ["next(A,_2)", "next(A,_2), next(_2,_3)", "next(A,_2), next(_2,_3), next(_3,_4)"]
    assert allowed(bias) == chain[:2]
    assert allowed(bias + " max_lookahead(2).") == chain
    assert allowed(bias + " max_lookahead(0).") == chain[:1]


def test_a_test_that_two_modes_allow_is_listed_once():
    assert allowed("action(go(A)). rmode(p(+X)). rmode(p(+-X)).") == ["p(A)", "p(_1)"]


@pytest.mark.parametrize(
    "goal", ["A = A", "A \\= X", "\\+ red(A)", "same(A,A)", "red(X) ; red(A)", "not(red(A))"]
)
def test_a_test_on_an_absent_root_variable_is_false(goal):
    bias = Bias("action(go(X)). root(goal(A)). same(X,X).")
    language, scope = Language(bias), Scope(bias, bias.actions[0])
    table = [[language.test(scope, refinement.Test(parse_term(goal))), 1, 2, 0], [0] * 4, [0] * 4]
    examples = [example(["red(x)", *goals], "go(x)") for goals in (["goal(a)"], [])]
    visits, _ = language.descend(examples, language.roots([(scope.action, 0)]), np.array(table))
    assert visits[:, 0].tolist() == [1, 2]


@pytest.mark.parametrize("seed", range(4))
def test_compiled_candidates_agree_with_a_naive_solver_below_any_path(seed):
    rng = Random(seed)
    world = Blocks(Blocks.Settings(type="blocks", blocks=(4, 6)))
    rules = "above(X,Y) :- on(X,Y). above(X,Z) :- on(X,Y), above(Y,Z)."
    bias = Bias(f"""action(move(X,Y)). root(goal_a(A)). {rules}
        rmode(on(+-X,+-Y)). rmode(\\+ above(-X,+Y)). rmode(clear(+X)).
        lookahead(on(X,Y), above(Y,+-Z)).""")
    language, strata = Language(bias), [[clause.term for clause in parse_program(rules, "")]]
    cases = []
    for _ in range(12):
        situation, _ = world.observe(world.reset(rng))
        action = rng.choice(list(split(situation.actions)))
        known = naive.consequences(strata, unpack(situation.facts))
        roots = dict(zip(variables(bias.actions[0]), unpack(action)[0].args, strict=True))
        cases.append((situation.only(action), known, roots))
    scope = Scope(bias, bias.actions[0])
    for _ in range(3):
        tests = language.probe(scope).tests
        truths = language.truths(scope, [situation for situation, _, _ in cases])
        for place in rng.sample(range(len(tests)), 30):
            query = conjunction([*bias.roots, *scope.path, tests[place].goal])
            expected = [naive.holds(query, known, roots) for _, known, roots in cases]
            assert truths[:, place].tolist() == expected, query
        common = [place for place in range(len(tests)) if truths[:, place].mean() > 0.6]
        chosen = rng.choice([at for at in common if scope.extend(tests[at]).types != scope.types])
        scope = scope.extend(tests[chosen])
        cases = [case for case, holds in zip(cases, truths[:, chosen], strict=True) if holds]


def test_outcomes_that_packs_keep_are_those_of_the_example_in_hand():
    """Nodes on one path share packs, and the actions of one state share those that ignore them."""
    rng, world = Random(0), Blocks(Blocks.Settings(type="blocks", blocks=(4, 6)))
    states = [world.observe(world.reset(rng))[0] for _ in range(6)]
    examples = [state.only(action) for state in states for action in split(state.actions)]
    tree = Tree(world.bias(), "everywhere")
    leaf = tree.roots[0]
    for goal in ("on(A,_2)", "clear(X)", "higher(_1,Y)", "above(V2,V1)"):
        leaf, _ = tree.split(leaf, next(t for t in tree.candidates(leaf) if str(t.goal) == goal))
    visits, truths = tree.survey(states)
    assert leaf.id in visits[:, 0]
    alone = Language(tree.bias)
    for one, visited, found in zip(examples, visits.tolist(), truths.tolist(), strict=True):
        path = visited[1::2][: tree.by_id[visited[0]].depth + 1]
        expected = np.hstack([alone.truths(tree.by_id[node].scope, [one])[0] for node in path])
        assert found[: len(expected)] == expected.tolist()
