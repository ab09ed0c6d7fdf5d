"""A bias, compiled on demand: the code behind each node's test and candidate tests."""

from collections.abc import Hashable, Sequence
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from rrl.compilation import Flags, Ints
from rrl.logic import machine
from rrl.logic.bias import Bias, literals
from rrl.logic.engine import Engine
from rrl.logic.facts import Situation, join_situations, predicate_word
from rrl.logic.refinement import Scope, Test, candidates
from rrl.logic.terms import Term, Var, conjunction, variables

ABSENT = "$absent"  # the value of a root variable whose line has no solution
MAX_CODE_WORDS = 2**23  # past this, a long-lived learner starts again with only the code in use

_STATIC = attrgetter("static")
_NO_TRUTHS = np.zeros((0, 0), np.uint8)


class Probe(NamedTuple):
    """The compiled candidate tests of one scope."""

    address: int
    tests: list[Test]


class _Group(NamedTuple):
    used: tuple[Var, ...]  # of the variables introduced above
    tests: list[Test]
    entries: list[int]


def guarded(bias: Bias, goal: Term) -> Term:
    """A test that is false whenever it mentions an absent root variable."""
    looked_up = variables(*filter(bias.rules.is_stored, literals(goal)))  # no fact holds ABSENT
    risky = [v for v in variables(*bias.roots) if v in variables(goal) and v not in looked_up]
    return conjunction([*(Term("\\==", (variable, ABSENT)) for variable in risky), goal])


class Language:
    def __init__(self, bias: Bias) -> None:
        self.bias = bias
        self.engine = Engine(bias.rules)
        self._of_state = variables(*bias.roots)
        self._bind_state = self.engine.compile_bindings(bias.roots, ABSENT)
        self._tests: dict[Hashable, int] = {}
        self._candidates: dict[Term, int] = {}
        self._paths: dict[Hashable, tuple[int, int]] = {}
        self._groups: dict[Hashable, list[_Group]] = {}
        self._probes: dict[Hashable, Probe] = {}

    @property
    def is_crowded(self) -> bool:
        return self.engine.image.size > MAX_CODE_WORDS

    def test(self, scope: Scope, test: Test) -> int:
        """The code of a node, which backtracks into as much of its path as bears on it."""
        goals = (*scope.path_to(variables(test.goal)), test.goal)
        if (scope.action, goals) not in self._tests:
            self._tests[scope.action, goals] = self.engine.compile_test(
                self._guarded(goals), self._of_state, variables(scope.action)
            )
        return self._tests[scope.action, goals]

    def probe(self, scope: Scope) -> Probe:
        key = scope.signature, tuple(scope.path_to(scope.introduced))
        if key not in self._probes:
            # Candidates that bear on the same part of the path share its solutions.
            by_path: dict[tuple[Term, ...], list[_Group]] = {}
            for group in self._grouped_candidates(scope):
                by_path.setdefault(tuple(scope.path_to(group.used)), []).append(group)
            words, tests = [len(by_path)], []
            for path, groups in by_path.items():
                entries = [entry for group in groups for entry in group.entries]
                used = variables(*(variable for group in groups for variable in group.used))
                words += [*self._path(scope, path, tuple(used)), len(entries), *entries]
                tests += [test for group in groups for test in group.tests]
            self._probes[key] = Probe(self.engine.image.add(words), tests)
        return self._probes[key]

    def _grouped_candidates(self, scope: Scope) -> list[_Group]:
        if scope.signature not in self._groups:
            groups: dict[tuple[Var, ...], _Group] = {}
            for test in candidates(scope):
                known = [variable for variable in variables(test.goal) if variable in scope.types]
                if test.goal not in self._candidates:
                    where = self.bias.modes[test.mode].where
                    goal = guarded(self.bias, test.goal)
                    self._candidates[test.goal], _ = self.engine.compile_goal(
                        goal, known, where=where
                    )
                used = tuple(variable for variable in scope.introduced if variable in known)
                group = groups.setdefault(used, _Group(used, [], []))
                group.tests.append(test)
                group.entries.append(self._candidates[test.goal])
            self._groups[scope.signature] = sorted(groups.values(), key=lambda it: len(it.used))
        return self._groups[scope.signature]

    def _path(self, scope: Scope, path: tuple[Term, ...], used: tuple[Var, ...]) -> tuple[int, int]:
        key = scope.action, path, used
        if key not in self._paths:
            roots = [*variables(scope.action), *self._of_state]
            self._paths[key] = self.engine.compile_goal(self._guarded(path), roots, used)
        return self._paths[key]

    def _guarded(self, goals: Sequence[Term]) -> Term:
        return conjunction(guarded(self.bias, goal) for goal in goals)

    def roots(self, starts: Sequence[tuple[Term, int]]) -> Ints:
        """The table that sends each action to its first node."""
        table = np.zeros((len(starts), 3 + max(len(action.args) for action, _ in starts)), np.int64)
        for row, (action, node) in zip(table, starts, strict=True):
            cells = [self.engine.cell(variable) for variable in variables(action)]
            row[: 3 + len(cells)] = predicate_word(action.predicate), node, self._bind_state, *cells
        return table

    def descend(
        self,
        situations: Sequence[Situation],
        roots: Ints,
        nodes: Ints,
        detail: int = machine.LEAF_ONLY,
        depth: int = 0,
        width: int = 0,
    ) -> tuple[Ints, Flags]:
        """The visits and truths of `machine.descend`, with room for `depth` probes on one path, of
        `width` tests in all."""
        count = sum([situation.choices for situation in situations])
        visits = np.zeros((count, 1 + 2 * depth), np.int64)
        truths = np.zeros((count, width), np.uint8) if depth else _NO_TRUTHS
        rows, last = (visits, truths), None
        for static, sharing in groupby(situations, _STATIC):
            if last:
                done = sum([situation.choices for situation in last])
                rows = rows[0][done:], rows[1][done:]
            words = join_situations(last := list(sharing))
            self.engine.run(machine.descend, static, words, roots, nodes, detail, *rows)
        return visits, truths

    def truths(self, scope: Scope, situations: Sequence[Situation]) -> Flags:
        """Which candidates hold for each of some examples that reach a scope."""
        probe = self.probe(scope)
        nodes = np.array([[0, 0, 0, probe.address]], np.int64)
        roots = self.roots([(scope.action, 0)])
        return self.descend(situations, roots, nodes, machine.WITH_PROBES, 1, len(probe.tests))[1]
