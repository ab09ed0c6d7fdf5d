"""A bias, compiled on demand: the code behind each node's test and candidate tests."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import chain, groupby
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from rrl.compilation import Flags, Ints
from rrl.logic import descent, machine
from rrl.logic.bias import ABSENT, Bias
from rrl.logic.engine import Engine
from rrl.logic.facts import Situation, join_situations, predicate_word
from rrl.logic.packs import Pack
from rrl.logic.refinement import Scope, Test, candidates
from rrl.logic.terms import Term, Var, conjunction, variables

MAX_CODE_WORDS = 2**23  # past this, a long-lived learner starts again with only the code in use

_STATIC = attrgetter("static")
_NO_TRUTHS = np.zeros((0, 0), np.uint8)


class Probe(NamedTuple):
    """The compiled candidate tests of one scope."""

    address: int
    tests: list[Test]


class _Candidates(NamedTuple):
    """Those that use the same introduced variables, in packs."""

    used: tuple[Var, ...]
    tests: list[Test]
    outcomes: list[int]
    packs: list[tuple[int, bool]]  # with whether they mention the action


class Language:
    def __init__(self, bias: Bias) -> None:
        self.bias = bias
        self.engine = Engine(bias.rules)
        self._bind_state = self.engine.compile_bindings(bias.roots, ABSENT)
        self._tests: dict[Hashable, int] = {}
        self._variables: dict[Test, tuple[Test, frozenset[Var]]] = {}
        self._packs: dict[Hashable, Pack] = {}
        self._paths: dict[Hashable, tuple[int, int]] = {}
        self._candidates: dict[Hashable, list[_Candidates]] = {}
        self._probes: dict[Hashable, Probe] = {}

    @property
    def is_crowded(self) -> bool:
        return self.engine.image.size > MAX_CODE_WORDS

    def test(self, scope: Scope, test: Test) -> int:
        """The code of a node, which backtracks into as much of its path as bears on it."""
        key = scope.action, conjunction([*scope.path_to(variables(test.goal)), test.goal])
        if key not in self._tests:
            of_state, of_action = self.bias.state_variables, variables(scope.action)
            goals = self.bias.unfold(key[1], of_state + of_action)
            self._tests[key] = self.engine.compile_test(goals, of_state, of_action)
        return self._tests[key]

    def probe(self, scope: Scope, linked: bool = False) -> Probe:
        """With `linked`, of only those candidates that use a variable from the scope's path."""
        key = scope.signature, linked, tuple(scope.path_to(scope.introduced))
        if key not in self._probes:
            # Candidates that bear on the same part of the path share its solutions.
            by_path: dict[Term, list[_Candidates]] = {}
            for alike in self._candidates_in(scope, linked):
                by_path.setdefault(conjunction(scope.path_to(alike.used)), []).append(alike)
            groups = [each for it in by_path.items() for each in self._groups(scope, *it)]
            self._probes[key] = self._placed(list(chain(*by_path.values())), groups)
        return self._probes[key]

    def probe_of(self, root: Scope, batches: Sequence[Sequence[Test]]) -> Probe:
        """Of chosen tests at a root, in their order. A batch met before is not compiled again."""
        packed = [self._in_packs(root, (), list(tests)) for tests in batches]
        return self._placed(packed, list(self._groups(root, Term("true"), packed)))

    def _placed(self, in_order: list[_Candidates], groups: list[list[int]]) -> Probe:
        outcomes = [cell for alike in in_order for cell in alike.outcomes]
        address = self.engine.image.add([len(outcomes), len(groups), *chain(outcomes, *groups)])
        return Probe(address, [test for it in in_order for test in it.tests])

    def _groups(self, scope: Scope, path: Term, below: list[_Candidates]) -> Iterator[list[int]]:
        """As `descent._decide` reads them. What ignores the action is decided once for a state."""
        used = tuple(variables(*(variable for alike in below for variable in alike.used)))
        key = scope.action, path, used
        if key not in self._paths:
            roots = variables(scope.action) + self.bias.state_variables
            self._paths[key] = self.engine.compile_goals(self.bias.unfold(path, roots), roots, used)
        path_acts = not set(variables(path)).isdisjoint(scope.action.args)
        by_clock: dict[int, list[int]] = {}
        for pack, acts in chain(*(alike.packs for alike in below)):
            clock = machine.TURN if acts or path_acts else machine.EPOCH
            by_clock.setdefault(clock, []).append(pack)
        return ([*self._paths[key], clock, len(packs), *packs] for clock, packs in by_clock.items())

    def _candidates_in(self, scope: Scope, linked: bool) -> list[_Candidates]:
        key = scope.signature, linked
        if key not in self._candidates:
            by_use: dict[tuple[Var, ...], list[Test]] = {}
            for test, own in map(self._with_variables, candidates(scope)):
                by_use.setdefault(tuple(v for v in scope.introduced if v in own), []).append(test)
            if linked:
                by_use.pop((), None)
            self._candidates[key] = [
                self._in_packs(scope, used, by_use[used]) for used in sorted(by_use, key=len)
            ]
        return self._candidates[key]

    def _with_variables(self, test: Test) -> tuple[Test, frozenset[Var]]:
        """One copy of a test serves all the scopes that allow it."""
        known = self._variables.get(test)
        if known is None:
            known = self._variables[test] = test, frozenset(variables(test.goal))
        return known

    def _in_packs(self, scope: Scope, used: tuple[Var, ...], tests: list[Test]) -> _Candidates:
        """A mode with a limit has packs of its own, so that the others outlast its closing."""
        kinds: dict[tuple[bool, int | None], list[Test]] = {}
        for test in tests:
            acts = not self._with_variables(test)[1].isdisjoint(scope.action.args)
            is_limited = test.mode >= 0 and self.bias.modes[test.mode].limit is not None
            limited_mode = test.mode if is_limited else None
            kinds.setdefault((acts, limited_mode), []).append(test)
        known = (*variables(scope.action), *self.bias.state_variables, *used)
        outcomes: dict[Test, int] = {}
        packs = []
        for (acts, _), members in kinds.items():
            pack = self._pack(tuple(members), known)
            outcomes.update(zip(members, pack.outcomes, strict=True))
            packs.append((pack.address, acts))
        return _Candidates(used, tests, [outcomes[test] for test in tests], packs)

    def _pack(self, tests: tuple[Test, ...], known: tuple[Var, ...]) -> Pack:
        pack = self._packs.get((tests, known))
        if pack is None:
            bias = self.bias
            places = (bias.modes[test.mode].where if test.mode >= 0 else "test" for test in tests)
            goals = [bias.unfold(it.goal, known, at) for it, at in zip(tests, places, strict=True)]
            pack = self._packs[tests, known] = self.engine.compile_pack(goals, known)
        return pack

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
        detail: int = descent.LEAF_ONLY,
        depth: int = 0,
        width: int = 0,
    ) -> tuple[Ints, Flags]:
        """The visits and truths of `descent.descend`, with room for `depth` probes on one path, of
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
            self.engine.run(descent.descend, static, words, roots, nodes, detail, *rows)
        return visits, truths

    def truths(
        self, scope: Scope, situations: Sequence[Situation], probe: Probe | None = None
    ) -> Flags:
        """Which candidates, or which tests of a probe, hold for examples that reach a scope."""
        probe = probe or self.probe(scope)
        nodes = np.array([[0, 0, 0, probe.address]], np.int64)
        roots = self.roots([(scope.action, 0)])
        return self.descend(situations, roots, nodes, descent.WITH_PROBES, 1, len(probe.tests))[1]
