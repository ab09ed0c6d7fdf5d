"""PDDL's meaning, held to Mimir, and its plans."""

import re
from pathlib import Path
from random import Random

import pytest

from experiments.mimir import mimir_actions, mimir_problem, validated_cost
from rrl.environments.pddl import Pddl
from rrl.environments.pddl.plans import problem_of, read_plan, write_plan
from rrl.errors import InputError
from rrl.logic.facts import pack_fact
from rrl.logic.refinement import Scope, candidates
from rrl.settings import SourceFile
from tests.shared_data import DATA, ROOT, needs_data

LAMPS, EVENING = (ROOT / "tests/data/pddl" / name for name in ("lamps.pddl", "evening.pddl"))
COURIER = ROOT / "configs/pddl"
EVENING_PLAN = (
    "(walk hall den)\n(flip den)\n(walk den attic)\n(spin f1)\n(walk attic hall)\n(finish)\n"
)

CLASSIC = [p for p in sorted(DATA.glob("pddl-classic/*/*.pddl")) if p.stem != "domain"]
COMPETITION = sorted(path.parent for path in DATA.glob("ipc2023/*/domain.pddl"))
WALKS = [
    (LAMPS, EVENING),
    (COURIER / "domain.pddl", COURIER / "training/p5.pddl"),
    *((problem.with_name("domain.pddl"), problem) for problem in CLASSIC),
    *((folder / "domain.pddl", folder / "testing/easy/p20.pddl") for folder in COMPETITION),
]


def load(domain, problems, **more):
    return Pddl(Pddl.Settings(type="pddl", domain=domain, problems=problems, **more))


def plan_file(text, name="evening.plan"):
    return SourceFile(name=name, text=text)


def follow_guide(environment, *plans):
    guide, rng = environment.guide(list(map(plan_file, plans))), Random(0)
    play = guide.begin(rng)
    while not play.over:
        play.take(play.place_of(guide.advise(play, rng)), rng)
    return [step.action for step in play.episode.steps]


@pytest.mark.parametrize(("domain", "problem"), WALKS, ids=lambda p: f"{p.parent.name}/{p.stem}")
def test_random_walks_agree_with_mimir(domain, problem):
    theirs = mimir_problem(domain, problem)
    environment, rng = load(domain, problem), Random(0)
    dynamics, (ours,) = environment.dynamics, environment.problems
    names = {schema.action.name: name for name, schema in environment.domain.schemas.items()}
    steps = 0
    for _ in range(4):
        state, twin = dynamics.start(ours), theirs.get_initial_state()
        for _ in range(60):
            offered = mimir_actions(twin)
            legal = [
                ((names[action.name], *action.args), pack_fact(action))
                for action in dynamics.legal(state)
            ]
            assert sorted(key for key, _ in legal) == sorted(offered)
            assert state.solved == theirs.get_goal_condition().holds(twin)
            if not legal:
                break
            key, action = rng.choice(legal)
            twin, cost = offered[key].apply(twin, return_cost=True)
            assert dynamics.cost(state, action) == cost
            state = dynamics.successor(state, action)
            steps += 1
    assert steps >= 20


@pytest.mark.parametrize(
    ("domain", "problem"),
    [*WALKS[:2], *(walk for walk in WALKS if walk[1].stem == "probLOGISTICS-4-0")],
    ids=lambda path: path.stem,
)
def test_the_derived_bias_runs_and_has_tests_for_every_action(domain, problem):
    bias = load(domain, problem).bias()
    bias.check()
    assert all(candidates(Scope(bias, action)) for action in bias.actions)


@needs_data
@pytest.mark.parametrize("folder", COMPETITION, ids=lambda path: path.name)
def test_every_competition_plan_replays_at_its_stated_cost(folder):
    environment = load(folder / "domain.pddl", folder / "training/easy")
    problems = {Path(problem.name).stem: problem for problem in environment.problems}
    plans = sorted(folder.glob("training/plans/*.plan"))
    assert len(plans) >= 89
    for path in plans:
        plan = read_plan(environment.dynamics, problems[path.stem], plan_file(path.read_text()))
        assert 0 < len(plan) <= int(re.search(r"cost = (\d+)", path.read_text())[1])


def test_a_plan_is_written_as_it_was_read_with_its_cost():
    environment = load(LAMPS, EVENING)
    start = environment.reset(Random(0))
    written = write_plan(
        environment.dynamics, start.problem, follow_guide(environment, EVENING_PLAN)
    )
    assert written == EVENING_PLAN + "; cost = 19 (general cost)\n"
    assert "action costs" in environment.notes()[0]


@pytest.mark.parametrize(
    ("before", "step", "after"),
    [
        ("; found at last\n\n", "{n}.0:\t({NAME} {ARGS}) [1] ; ok\n", ""),
        ("ff: found legal plan as follows\n\nstep", "    {n}: {NAME} {ARGS}\n", "6: REACH-GOAL"),
        ("; Seed 1\nTime 0.01\n", "{n}:   ({NAME} {ARGS}) [D:1.00; C:1.00]\n", ""),
        (
            "Horizon 0: 9 variables\n0 UNSAT (0 tries)\n",
            "STEP {n}: {name}({commas})\n",
            "6 act",
        ),
        ("STEP 0:", " {name}({commas})", "\n6 actions in the plan."),
        ("[t=0.1s] Solution found!\n", "{name} {args} (3)\n", "[t=0.1s] Plan length: 6 step(s)."),
        ("Begin plan\n", "{n} ({name} {args})\n", "End plan"),
        ("SequentialPlan:\n", "    {name}({commas})\n", "walk time: 3 s"),
        ("", "({name} {args}) ", ""),
    ],
)
def test_plans_are_read_as_planners_write_them(before, step, after):
    text = before
    for n, line in enumerate(EVENING_PLAN.splitlines()):
        name, _, args = line[1:-1].partition(" ")
        words = {"name": name, "args": args, "NAME": name.upper(), "ARGS": args.upper()}
        text += step.format(n=n, commas=args.replace(" ", ","), **words)
    environment = load(LAMPS, EVENING)
    dynamics, (problem,) = environment.dynamics, environment.problems
    clean = read_plan(dynamics, problem, plan_file(EVENING_PLAN))
    assert read_plan(dynamics, problem, plan_file(text + after)) == clean


@pytest.mark.parametrize(
    ("plan", "problem"),
    [
        *((name, "p1.pddl") for name in ("P1.plan", "p1.plan.2", "p1.pddl.soln", "p1_plan.txt")),
        *((name, "p1.pddl") for name in ("out/p1/sas_plan.3", "plan_p1.pddl_2.SOL", "sas_plan.p1")),
        ("p1_1.SOL", "p1_1.pddl"),
        ("p1.5.plan", "p1.5.pddl"),
        ("plans/hard/p2.plan", "hard/p2.pddl"),
        ("p10.plan", None),
        ("p1-other.plan", None),
        ("sas_plan", None),
    ],
)
def test_a_plan_finds_its_problem_by_name(plan, problem):
    names = "p1.pddl", "p1_1.pddl", "p1.5.pddl", "easy/p2.pddl", "hard/p2.pddl"
    problems = load(LAMPS, [{"name": name, "text": EVENING.read_text()} for name in names]).problems
    assert getattr(problem_of(plan, problems), "name", None) == problem


def test_each_instance_of_a_forall_adds_its_cost_once():
    domain = """(define (domain d) (:predicates (p ?x) (e ?x ?y) (done)) (:functions (w ?x))
        (:action go :effect (and (done) (forall (?x) (when (or (p ?x) (exists (?y) (e ?x ?y)))
            (and (increase (total-cost) 1) (increase total-cost (* 10 (w ?x)))))))))"""
    problem = """(define (problem p) (:domain d) (:objects a b c) (:goal (done))
        (:init (p a) (p b) (e a b) (e a c) (= (w a) 2) (= (w b) 2))
        (:metric minimize (total-cost)))"""
    environment = load({"name": "d", "text": domain}, [{"name": "p", "text": problem}])
    written = write_plan(environment.dynamics, *environment.problems, follow_guide(environment))
    assert written == "(go)\n; cost = 42 (general cost)\n"


def test_the_guide_finds_its_way_back_from_off_its_plan():
    environment, rng = load(COURIER / "domain.pddl", COURIER / "training/p5.pddl"), Random(0)
    guide = environment.guide()
    play = guide.begin(rng)
    for _ in range(7):
        play.take(rng.randrange(len(play.actions)), rng)
    while not play.over:
        play.take(play.place_of(guide.advise(play, rng)), rng)
    assert play.state.solved


def test_a_loop_in_a_plan_is_cut_out():
    environment = load(LAMPS, EVENING)
    assert len(follow_guide(environment, "(walk hall den)\n(walk den hall)\n" + EVENING_PLAN)) == 6


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("(walk hall den)\n(spin f1)", r"line 2: \(spin f1\) is not legal"),
        ("(wakl hall den)", "line 1: there is no action wakl; did you mean walk"),
        ("go to the den", "holds no plan; write each step as"),
        ("(walk hall)", "line 1: walk has arity 2, but is given 1"),
        ("0: WALK HALL SHED", "line 1: .*evening.pddl has no object shed"),
        ("(walk hall den)", "does not reach the goal"),
    ],
)
def test_a_wrong_plan_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        load(LAMPS, EVENING).guide([plan_file(text)])


def test_a_plan_with_no_problem_is_skipped_with_a_note():
    environment = load(LAMPS, EVENING)
    environment.guide([plan_file(EVENING_PLAN), plan_file("(finish)", "morning.plan")])
    assert "morning.plan" in environment.notes()[-1]
    with pytest.raises(InputError, match="no plan has a problem"):
        environment.guide([plan_file("(finish)", "morning.plan")])


def test_without_plans_a_search_finds_a_shortest_one():
    environment = load(LAMPS, EVENING)
    assert len(follow_guide(environment)) == 6


def test_the_search_gives_up_on_a_problem_with_no_solution():
    problem = {"name": "p.pddl", "text": EVENING.read_text().replace("(fed l3)", "(in f1 den)")}
    with pytest.raises(InputError, match="solved none of the problems"):
        load(LAMPS, [problem]).guide([])


def test_the_independent_validator_accepts_only_whole_legal_plans():
    files = COURIER / "domain.pddl", COURIER / "training/p3.pddl"
    environment = load(*files)
    start = environment.reset(Random(0))
    taken = follow_guide(environment)
    lines = write_plan(environment.dynamics, start.problem, taken).splitlines(keepends=True)
    assert validated_cost(*files, "".join(lines)) == len(taken)
    for missing in range(len(taken)):
        assert validated_cost(*files, "".join(lines[:missing] + lines[missing + 1 :])) is None


@pytest.mark.parametrize(
    ("wires", "offered"),
    [
        ("(feeds a b) (feeds b c)", {"feeds_plus"}),
        ("(feeds a c) (feeds b c)", {"same_feeds"}),
        ("(feeds a b) (feeds b a)", set()),
        ("(feeds a b) (feeds b c) (feeds a c)", set()),
    ],
)
def test_closures_are_offered_for_chains_and_same_for_groups(wires, offered):
    domain = """(define (domain d) (:predicates (feeds ?x ?y) (lit ?x))
        (:action light :parameters (?x ?y) :precondition (feeds ?x ?y) :effect (lit ?y)))"""
    problem = f"(define (problem p) (:domain d) (:objects a b c) (:init {wires}) (:goal (lit c)))"
    bias = load({"name": "d", "text": domain}, [{"name": "p", "text": problem}]).bias()
    assert set(re.findall(r"feeds_plus|same_feeds", bias.text)) == offered
