"""Worlds of the gallery, and a way to ask their derived tests about states that no trial met."""

from functools import cache
from random import Random

from rrl.environments import ENVIRONMENTS
from rrl.features.signatures import placeholders
from rrl.logic.engine import Engine
from rrl.logic.facts import unpack
from rrl.logic.terms import Term
from tests.shared_data import ROOT

GALLERY = ROOT / "configs/gallery"


@cache
def world_at(path, arguments):
    cls = ENVIRONMENTS.find(path)
    return cls(cls.Settings.model_validate({"type": path, **dict(arguments)}))


def world(name, folder=GALLERY, **arguments):
    return world_at(f"{folder}/{name.lower()}.py:{name}", tuple(arguments.items()))


def situations(env, count=25, seed=0):
    """Met in short random episodes."""
    rng, met = Random(seed), []
    while len(met) < count:
        play = env.begin(rng)
        for _ in range(4):
            if not play.over:
                met.append(play.situation)
                play.take(rng.randrange(len(play.actions)), rng)
    return met


def answers(bias, name, arity, states):
    """For each state, its facts by name, and the rows of one derived predicate."""
    engine, goal = Engine(bias.rules), Term(name, placeholders(arity))
    query = engine.compile(goal, output=goal)
    for state in states:
        facts = {}
        for fact in unpack(state.facts + state.static):
            facts.setdefault(fact.name, set()).add(fact.args)
        (found,) = engine.answers([query], state.facts, state.static)
        yield facts, {row.args for row in unpack(found)}


def distances(targets, sources_of):
    """By breadth-first search."""
    steps = dict.fromkeys(targets, 0)
    for node in (reached := list(steps)):
        for source in sources_of(node):
            if source not in steps:
                steps[source] = steps[node] + 1
                reached.append(source)
    return steps
