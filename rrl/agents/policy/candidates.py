"""Candidate tests: the bias's own, and chains that go on from a test's new variables.

A beam search lengthens the chains that could explain most of the errors.
"""

import copy
import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from rrl.agents.policy.boosting import Sums, column_sums, split_gains
from rrl.agents.policy.pool import Tests, patterns
from rrl.compilation import Flags, Floats, Ints
from rrl.logic.facts import Situation
from rrl.logic.refinement import Scope, Test
from rrl.logic.syntax import literals
from rrl.logic.terms import Term, conjunction, variables

HABITUAL = 3  # tests that are lengthened whatever they promise
REPEAT_COST = 1.0  # as the errors change, a test is worth lengthening again
BEAMS = 2, 2, 1  # for each further literal
LEAST_HOPE = 25.0
MAX_NEGATED = 30  # literals after one test


class Table(NamedTuple):
    goals: list[Term]
    truths: Flags


class Evidence(NamedTuple):
    """Some actions, each with the slope and the curvature of its error."""

    examples: Sequence[Situation]
    slopes: Floats
    curvatures: Floats
    is_clear: bool  # as a guide's choices are. In mere returns, a search for chains finds noise.

    def _sums(self, truths: Flags, rows: Ints) -> Sums:
        sums = np.zeros((2, truths.shape[1] + 1), np.float32)
        column_sums(truths, rows, self.slopes, self.curvatures, sums)
        return sums

    def gains(self, truths: Flags) -> Floats:
        return split_gains(self._sums(truths, np.arange(len(truths))), 1.0)

    def hopes(self, truths: Flags) -> Floats:
        """What each test would gain if further literals left only the actions that err one way."""
        sides = (np.flatnonzero(sign * self.slopes > 0) for sign in (1, -1))
        parts = (self._sums(truths, rows)[:, :-1] for rows in sides)
        return np.asarray(np.max([slopes**2 / (masses + 1) for slopes, masses in parts], axis=0))


def candidates(
    tests: Tests, evidence: Evidence, used: Sequence[Term], effort: float, rng: np.random.Generator
) -> Table:
    """Those of the bias come first. `effort` is the share of a full search to be made."""

    def narrowed(width: int) -> int:
        return width if effort >= 1 else int(effort * width + rng.random())

    goals = [test.goal for test in tests.language.probe(tests.scope).tests]
    tables = [Table(goals, tests.language.truths(tests.scope, evidence.examples))]
    habitual = _habitual(tests, goals, used, rng) if evidence.slopes.any() else []
    scopes = _openings(tests, habitual, narrowed(HABITUAL))
    for width in BEAMS:
        if evidence.is_clear:
            scopes += _openings(tests, _promising(tests, tables[-1], evidence), narrowed(width))
        if not scopes:
            break
        tables.append(_joined([_continued(tests, it, evidence) for it in scopes]))
        scopes = []
    return _joined(tables)


def _joined(tables: Sequence[Table]) -> Table:
    goals = [goal for table in tables for goal in table.goals]
    return Table(goals, np.ascontiguousarray(np.hstack([table.truths for table in tables])))


def _habitual(
    tests: Tests, offered: list[Term], used: Sequence[Term], rng: np.random.Generator
) -> list[Term]:
    """Tests in the rules, then short ones that start at the action."""
    anchors = set(tests.scope.action.args) or set(tests.bias.state_variables)
    others = list(dict.fromkeys(tests.goals + offered))
    others = [it for it in others if not anchors or anchors.intersection(variables(it))]
    costs = [tests.cost_of(it) + REPEAT_COST * tests.lengthened[it] for it in others]
    lots = np.array(costs) + 1.5 * rng.random(len(others))
    return [used[at] for at in rng.permutation(len(used))] + [others[at] for at in np.argsort(lots)]


def _promising(tests: Tests, table: Table, evidence: Evidence) -> list[Term]:
    """The best first, and one of each pattern. A test counts for less with each try."""
    gains, hopes = evidence.gains(table.truths), evidence.hopes(table.truths)
    hopeful = np.flatnonzero(hopes > np.maximum(LEAST_HOPE, 1.2 * gains.max(initial=0))).tolist()
    promise = {
        at: (gains[at] + hopes[at] / 4) / (1 + tests.lengthened[goal] + tests.cost_of(goal) / 8)
        for at in hopeful
        for goal in table.goals[at : at + 1]
    }
    firsts: dict[bytes, Term] = {}
    of_table = patterns(table.truths)
    for at in sorted(promise, key=lambda at: -promise[at]):
        firsts.setdefault(of_table[at], table.goals[at])
    return list(firsts.values())


def _openings(tests: Tests, goals: Iterable[Term], count: int) -> list[Scope]:
    """The scopes below the first tests that bring in a variable; one literal may follow there."""
    below = ((goal, tests.scope.extend(Test(goal))) for goal in dict.fromkeys(goals))
    chosen = dict(itertools.islice((pair for pair in below if pair[1].introduced), count))
    tests.lengthened.update(chosen.keys())
    modes, scopes = tests.bias.modes, list(map(copy.copy, chosen.values()))
    for scope in scopes:
        scope.open_modes = tuple(at for at in scope.open_modes if modes[at].template.name != ",")
    return scopes


def _continued(tests: Tests, below: Scope, evidence: Evidence) -> Table:
    """A test with each literal on its new variables, and with the negations of the plainest."""
    language, examples = tests.language, evidence.examples
    probe = language.probe(below, linked=True)
    following, truths = probe.tests, language.truths(below, examples, probe)
    places = np.flatnonzero(truths.any(axis=0)).tolist()
    endings = [following[at].goal for at in places]
    plain = [it for it in endings if evidence.is_clear and {*it.args} <= {*below.types}]
    plain.sort(key=lambda it: (len(it.args), tests.cost_of(it)))
    negated = [Term("\\+", (it,)) for it in plain[:MAX_NEGATED]]
    goals = [
        goal
        for ending in endings + negated
        for goal in tests.apart([conjunction(literals(below.path[-1]) + literals(ending))])
    ]
    probe = language.probe_of(tests.scope, [list(map(Test, goals[len(endings) :]))])
    of_negated = language.truths(tests.scope, examples, probe)
    return Table(goals, np.hstack([truths[:, places], of_negated]))
