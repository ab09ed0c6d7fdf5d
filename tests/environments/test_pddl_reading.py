"""PDDL files as people write them, and what is refused."""

import re
from contextlib import suppress
from random import Random

import pytest

from rrl.errors import InputError
from rrl.logic.facts import pack_fact
from tests.environments.test_pddl import EVENING, LAMPS, load
from tests.mutations import mutations

DOMAIN, PROBLEM = LAMPS.read_text(), EVENING.read_text()


def from_text(domain=DOMAIN, problem=PROBLEM):
    return load({"name": "d.pddl", "text": domain}, [{"name": "p.pddl", "text": problem}])


def walk(environment):
    state, rng, seen = environment.reset(Random(0)), Random(0), []
    for _ in range(20):
        seen.append(actions := sorted(environment.actions(state)))
        if actions:
            state = environment.step(state, rng.choice(actions), rng)[0]
    return seen


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.upper().encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace(" ", "\t").encode(),
        lambda text: text.replace("\n", " ; déjà (vu\n").rstrip().encode(),
        lambda text: text.replace("(", "( ").replace(")", "\n)").encode(),
    ],
)
def test_layout_and_case_change_nothing(resave, tmp_path):
    (tmp_path / "d.pddl").write_bytes(resave(DOMAIN))
    (tmp_path / "p.pddl").write_bytes(resave(PROBLEM))
    resaved = load(tmp_path / "d.pddl", tmp_path)
    assert walk(resaved) == walk(from_text())
    assert resaved.problems[0].static == from_text().problems[0].static


@pytest.mark.parametrize(
    "name", ["assign", "member", "is", "true", "table", "type", "root", "room"]
)
def test_a_predicate_may_bear_a_name_that_means_something_else(name):
    renamed = [re.sub(r"\(here\b", f"({name}", text) for text in (DOMAIN, PROBLEM)]
    environment = from_text(*renamed)
    environment.bias().check()
    assert walk(environment) == walk(from_text())


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (" - ", " -"),
        ("?f - ", "?f- "),
        (" ?", "?"),
        ("(:domain lamps)", "(:domain lamps) (:requirements :adl) (:length (:serial 6))"),
        (":adl", ":adl :fluents :durative-actions"),
        ("(define", '(in-package "PDDL") (define'),
        ("(and (done)", "(and done ()"),
        ("(total-cost) 2", "total-cost 4/2"),
        ("(:init", "(:init (not (on l1))"),
        (":parameters ()", ""),
    ],
)
def test_what_other_planners_accept_is_read(old, new):
    assert old in DOMAIN + PROBLEM
    assert walk(from_text(DOMAIN.replace(old, new), PROBLEM.replace(old, new))) == walk(from_text())


def test_one_file_may_hold_a_domain_and_its_problems():
    text = PROBLEM + DOMAIN + PROBLEM.replace("evening", "night")
    names = [problem.name for problem in from_text(text, text).problems]
    assert names == ["p.pddl:evening", "p.pddl:night"]


@pytest.mark.parametrize(
    ("goal", "literals"),
    [
        ("(forall (?l - lamp) (not (on ?l)))", {"-l1", "-l2", "-l3"}),
        ("(forall (?d - device) (imply (in ?d attic) (on ?d)))", {"l3", "f1"}),
        ("(forall (?f - fan) (exists (?l - lamp) (and (wire ?l ?f) (on ?l))))", {"l3"}),
        ("(forall (?f - fan) (exists (?l - lamp) (on ?l)))", set()),
    ],
)
def test_a_quantified_goal_is_spelled_out_where_it_leaves_no_choice(goal, literals):
    text = PROBLEM.replace("(and (done) (not (on l2)) (fed l3))", goal)
    (problem,) = from_text(problem=text).problems
    assert {"-" * (not holds) + atom.args[0] for atom, holds in problem.goal_literals} == literals
    assert bool(problem.other_goals) == (not literals)


def test_objects_and_problems_may_be_named_by_numbers():
    numbered = PROBLEM.replace("evening", "01").replace("l1", "1").replace("l3", "3")
    assert walk(from_text(problem=numbered)) == walk(from_text())


def test_either_ranges_over_both_types():
    domain = DOMAIN.replace("(?f - fan)\n", "(?f - (either fan lamp))\n")
    environment = from_text(
        domain,
        PROBLEM.replace("(here hall)", "(here den) (in f1 den) (on f1)").replace(
            "(in f1 attic)", ""
        ),
    )
    spun = [a.args for a in environment.actions(environment.reset(Random(0))) if a.name == "spin"]
    assert sorted(spun) == [("f1",), ("l2",)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(:action finish", "(:durative-action finish", "line 25: durative actions are not"),
        ("(here hall)", "(here hall hall)", "line 27: here has arity 1, but is given 2"),
        ("(= ?a ?b)", "(= ?a)", "line 13"),
        ("(here hall)", "(here cellar)", "line 27: the object cellar is not declared"),
        ("(here hall)", "(here ?r)", r"line 27: the variable \?r is not declared"),
        ("(here hall)", "(hear hall)", "the predicate hear is not declared; did you mean here"),
        ("(here hall)", "(on hall)", "hall has type room, where on takes device"),
        ("(?f - fan)", "(?f - fun)", "the type fun is not declared; did you mean fan"),
        ("(here hall)", "(> (far hall hall) 2)", "numeric fluents, other than"),
        ("(increase (total-cost) 2)", "(decrease (far ?r ?r) 2)", "numeric fluents, other than"),
        ("(increase (total-cost) 2)", "(probabilistic 0.7 (done) 2/5 ())", "add up to more than 1"),
        ("(and (done) (inc", "(and (oneof (done) (here hall)) (inc", "oneof"),
        ("(and (not (on ?f)) (on ?f)", "(and (fed ?f)", "cannot change the derived predicate fed"),
        ("(fed ?e)", "(not (fed ?e))", "fed/1 depends on its own negation"),
        ("(:action finish", "(:action spin", "declared twice"),
        ("(fed ?f) (forall", "(fed ?f (forall", r"line 21: a bracket in \(:action spin"),
        (
            "(on ?f) (increase (total-cost) 1)))",
            "(on ?f))",
            r"line 21: a bracket in \(:action spin",
        ),
        (
            "(?f - fan)\n",
            "(?f - fan))\n",
            r"line 21: \(:action spin ...\) has a closing bracket too",
        ),
        ("(done) (increase (total-cost) 1))))", "(done)))", r"line 2: \(define ...\) is never"),
        (":precondition (and (fed", ":preconditions (and (fed", "line 23: .*mean :precondition"),
        ("(:predicates", "(:predicate", "line 6: .*did you mean :predicates"),
        (":effect (and (done) (increase (total-cost) 1))", ":effect (done) (done)", "join several"),
        ("(?f - fan)\n", "(f - fan)\n", r"line 22: a parameter is written \?name"),
        ("room) - number", "room) - room", "functions whose values are objects"),
        ("(here hall)", "(not " * 50 + "(done)" + ")" * 50, "nest past the limit"),
    ],
)
def test_a_fault_in_a_domain_is_named(old, new, message):
    assert old in DOMAIN
    with pytest.raises(InputError, match=f"d.pddl.*{message}"):
        from_text(domain=DOMAIN.replace(old, new))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(:domain lamps)", "(:domain fans)", "is for the domain fans, not lamps"),
        ("(on l2) (wire", "(on l9) (wire", "line 5: the object l9 is not declared"),
        ("(on l2) (wire", "(on) (wire", "line 5: on has arity 1, but is given 0"),
        ("(on l2) (wire", "(fed l2) (wire", "fed is derived"),
        ("(on l2) (wire", "(= l2 l1) (wire", "line 5"),
        ("(on l2) (wire", "(at 10 (on l2)) (wire", "timed initial literals"),
        ("(fed l3)", "(preference p (fed l3))", "preference"),
        ("minimize", "maximize", "the only :metric supported"),
        ("(:metric", "(:constraints (always (done))) (:metric", "trajectory constraints"),
        ("(on l2) (wire", "(on l2) (not (on l2)) (wire", "line 5: .* contradicts"),
        ("attic - room", "attic – room", "line 3: '–' cannot be the name"),
        ("(:init", "(:goal (done)) (:init", ":goal is given twice"),
        ("(define", "(define (domain lamps)) (define", "differs from the one in d.pddl"),
        (PROBLEM, "; nothing", "is empty"),
    ],
)
def test_a_fault_in_a_problem_is_named(old, new, message):
    assert old in PROBLEM
    with pytest.raises(InputError, match=f"p.pddl.*{message}"):
        from_text(problem=PROBLEM.replace(old, new))


def test_a_cost_with_no_value_is_refused_when_it_is_needed():
    environment = from_text(problem=PROBLEM.replace("(= (far hall den) 3)", ""))
    state = environment.reset(Random(0))
    action = next(action for action in environment.actions(state) if "den" in action.args)
    with pytest.raises(InputError, match=r"no value to the cost far\(hall,den\)"):
        environment.dynamics.cost(state, pack_fact(action))


@pytest.mark.parametrize(("part", "text"), [("domain", DOMAIN), ("problem", PROBLEM)], ids=len)
def test_damaged_files_give_a_result_or_our_own_error(part, text):
    outcomes = []
    for damaged in mutations(text, 300):
        with suppress(InputError):
            environment = from_text(**{part: damaged})
            outcomes.append(walk(environment))
    assert 0 < len(outcomes) < 300
