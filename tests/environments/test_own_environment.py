"""A user's Python class as an environment: what it may offer, and how its faults are explained."""

import textwrap
from random import Random

import pytest

from rrl.agents import episodes
from rrl.agents.baselines import Guided
from rrl.agents.q_learning import QLearning
from rrl.environments.base import ValueEnvironment
from rrl.environments.custom import Custom
from rrl.errors import InputError
from rrl.logic.facts import unpack
from rrl.regressors import REGRESSORS
from rrl.user_code.project import UserCodeError
from tests.shared_data import ROOT

LADDER = """\
class Ladder:
    def __init__(self, rungs=3):
        self.rungs = rungs

    def reset(self, rng):
        return 0

    def facts(self, state):
        return [f"on(r{state})"]

    def actions(self, state):
        return ["up", ("down",)]

    def step(self, state, action, rng):
        state = state + 1 if action == "up" else 0
        return state, float(state == self.rungs), state == self.rungs, False
"""


def ladder(more="", **arguments):
    """`more` begins on line 17, and its methods replace those above."""
    file = {"name": "ladder.py", "text": LADDER + textwrap.indent(more, "    ")}
    return Custom(Custom.Settings(**{"type": "ladder.py:Ladder", "source_file": file} | arguments))


def check(environment):
    """What a run does with it."""
    environment.measures(episodes.train(q_learner(environment, "rib"), environment, Random(0)))
    episodes.test(q_learner(environment), environment, 1, Random(0))


def q_learner(environment, name="tg"):
    regressor = REGRESSORS.find(name)(environment.bias(), metric=environment.metric())
    return QLearning(QLearning.Settings(), regressor)


def play(environment, guided=False):
    world = environment.guide() if guided else environment
    return episodes.train(q_learner(environment), world, Random(0))


def test_the_example_is_short_random_and_sound():
    path = ROOT / "configs/custom/workshop.py"
    environment = Custom(Custom.Settings(type=f"{path}:Workshop", slip=0.5))
    assert isinstance(environment, ValueEnvironment)
    assert len(path.read_text().splitlines()) < 60
    start = environment.reset(Random(0))
    rngs = [Random(seed) for seed in range(20)]
    after = [
        {environment.step(start, a, rng)[0] for rng in rngs} for a in environment.actions(start)
    ]
    assert max(map(len, after)) == 2


def test_arguments_reach_the_class_and_a_guide_leads():
    environment = ladder("def guide(self, state, rng): return ('up',)", rungs=7)
    measures = environment.measures(play(environment, guided=True))
    assert measures == {"score": 1, "total_reward": 1, "steps": 7}


def test_guidance_needs_a_guide():
    with pytest.raises(InputError, match="Ladder has no method guide"):
        ladder().guide()


def test_an_own_score_and_bias_replace_the_defaults():
    environment = ladder(
        "bias = 'action(up). action(down). rmode(on(#[r1])).'\n"
        "def score(self, rewards, terminated): return 0.25"
    )
    assert len(environment.bias().modes) == 1
    assert environment.measures(play(environment))["score"] == 0.25


def test_an_own_distance_sees_plain_tuples():
    environment = ladder(
        "def distance(self, facts, action, other_facts, other_action):\n"
        "    return len(facts ^ other_facts) + 10 * (action != other_action) + (action == ('up',))"
    )
    metric = environment.metric()
    first, second = (metric.points([environment.observe(state)[0]]) for state in (0, 1))
    assert metric.distances(first, second).tolist() == [[3, 13], [12, 2]]


@pytest.mark.parametrize(("more", "steps"), [("", 200), ("max_steps = 5", 5)])
def test_an_episode_that_never_ends_is_truncated(more, steps):
    environment = ladder(more, rungs=-1)
    episode = play(environment)
    assert (len(episode.steps), episode.terminated) == (steps, False)
    assert episode.cut_at is not None
    assert environment.measures(episode)["score"] == 0


def test_a_state_with_no_action_ends_the_episode():
    environment = ladder("def actions(self, state): return [] if state else ['up']")
    episode = play(environment)
    assert (len(episode.steps), episode.terminated) == (1, True)
    assert environment.measures(episode)["score"] == 0


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (
            "def step(s, state, a, rng): return 0, float('nan'), False, False",
            "line 17: .*reward nan",
        ),
        ("def step(s, state, a, rng): return 0, 10**400, False, False", "not a finite number"),
        ("def step(s, state, a, rng): return 0, 1, False", "must return .*terminated, truncated"),
        ("def step(s, state, a, rng): return 0, 1, False, {}", "the last two True or False"),
        ("def step(self, action): pass", r"needs the method step\(self, state, action, rng\)"),
        ("def facts(self, state): return 'on(a)'", "facts must return a list"),
        ("def facts(self, state): return ['on(A)']", "has the variable A"),
        ("def facts(self, state): return [['on', 'a']]", "use a string or a tuple"),
        ("def facts(self, state): return [('on', None)]", "strings or numbers, not None"),
        ("def facts(self, state): return [('at', float('inf'))]", "finite numbers"),
        ("def facts(self, state): return iter(int, 1)", "passes the limit"),
        ("def actions(self, state): return []", "no start state has a legal action"),
        ("def actions(self, state): return [0, 1]", "actions gave 0: a fact is written"),
        ("def guide(self, state, rng): return 'jump'", "not among the state's actions"),
        ("def score(self, rewards, terminated): return 2", "between 0 and 1"),
        ("def distance(self, a, b, c, d): return -1", "negative distance"),
        ("max_steps = 0", "max_steps must be a positive integer"),
        ("bias = 'action(up). rmode(on(-X)).'", "no .* line for the action down/0"),
        ("bias = 'rmode(on(-X)'", "Ladder.bias, line 1"),
        ("def reset(self, rng): return __import__('time').time_ns()", "reset is not repeatable"),
        (
            "def step(self, state, a, rng): self.rungs += 1; return self.rungs, 0, False, False",
            "step is not repeatable",
        ),
    ],
)
def test_check_explains_a_fault(more, message):
    with pytest.raises(InputError, match=message):
        check(ladder(more))


@pytest.mark.parametrize(
    ("more", "shown"),
    [
        (
            "def facts(self, state):\n    yield 1 / state",
            "line 18, in facts\n    yield 1 / state\nZero",
        ),
        ("def reset(self, rng): raise SystemExit(3)", "line 17, in reset"),
        ("def facts(self, state) return []", "line 17, in <module>\n    def facts.*\nSyntaxError"),
        ("import no_such_package", "line 17, in Ladder\n.*\nModuleNotFoundError"),
        ("def facts(self, state): return self.facts(state)", "line 17.*\n.*\nRecursionError"),
    ],
)
def test_an_exception_shows_the_users_line(more, shown):
    with pytest.raises(UserCodeError, match=f"ladder.py, {shown}"):
        check(ladder(more))


@pytest.mark.parametrize(
    ("more", "arguments", "message"),
    [
        ("", {"rung": 3}, "no argument rung; did you mean rungs"),
        ("", {"type": "ladder.py:Lader"}, "no class Lader; did you mean Ladder"),
        ("def __init__(self, rungs): pass", {}, "missing a required argument: 'rungs'"),
    ],
)
def test_a_mistake_in_the_config_is_named(more, arguments, message):
    with pytest.raises(InputError, match=message):
        ladder(more, **arguments)


def test_a_file_saved_on_windows_works(tmp_path):
    path = tmp_path / "my échelle.py"
    path.write_text(LADDER.replace("    ", "\t"), encoding="utf-8-sig", newline="\r\n")
    assert play(Custom(Custom.Settings(type=f"{path}:Ladder"))) == play(ladder())


STATE_IN_PLACE = """\
def reset(self, rng): return [0]
def facts(self, state): return [("on", state[0])]
def step(self, state, action, rng):
    state[0] = state[0] + 1 if action == "up" else 0
    return state, float(state[0] == 3), state[0] == 3, False
"""
STATE_ON_SELF = """\
def reset(self, rng): self.rung = 0
def facts(self, state): return [("on", self.rung)]
def step(self, state, action, rng):
    self.rung = self.rung + 1 if action == "up" else 0
    return None, float(self.rung == 3), self.rung == 3, False
"""
HIDDEN_CLOCK = """\
clock = [0]
def reset(self, rng): self.clock[0] = 0; return 0
def step(self, state, action, rng):
    self.clock[0] += 1
    state = state + 1 if action == "up" else 0
    return state, float(state == 3), state == 3, self.clock[0] > 50
"""


@pytest.mark.parametrize("more", [STATE_IN_PLACE, STATE_ON_SELF, HIDDEN_CLOCK])
def test_a_class_may_keep_its_own_state(more):
    environment = ladder(f"{more}def guide(self, state, rng): return 'up'")
    assert not isinstance(environment, ValueEnvironment)
    agent = Guided(Guided.Settings(type="guide"), environment.guide)
    played = episodes.test(agent, environment, 100, Random(0))
    assert {tuple(environment.measures(each).values()) for each in played} == {(1, 1, 3)}


def test_without_a_method_the_score_is_the_total_reward():
    more = "max_steps = 7\ndef step(self, state, action, rng): return state, 1.5, False, False"
    assert ladder(more).measures(play(ladder(more)))["score"] == 10.5
    assert ladder(more, score_by="success").measures(play(ladder(more)))["score"] == 0


@pytest.mark.filterwarnings("error")
def test_a_reward_may_be_one_of_numpys_numbers():
    more = "import numpy\ndef step(self, s, a, rng): return s, self.numpy.float32(2), True, False"
    assert play(ladder(more)).steps[0].reward == 2


def test_the_order_in_which_facts_are_listed_does_not_matter():
    facts = [("on", n) for n in range(100)] + ["on(7)"]
    for count in (5, len(facts)):
        one, other = (
            ladder(f"def facts(self, state): return {each}").observe(0)[0]
            for each in (facts[-count:], facts[-count:][::-1])
        )
        assert one == other
        assert len(unpack(one.facts)) == min(count, 100)
