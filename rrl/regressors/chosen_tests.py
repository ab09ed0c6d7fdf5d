"""A distance that is learned: two examples are near if the tests that matter agree on them.

The tests come from the root of the bias, and are chosen one by one as for a decision table: each is
the one that best explains the targets within the groups that the earlier ones make. A test's weight
is the squared difference that it makes to the target, over the variance that is left. So examples
at a distance d differ about as much as the mean of 1/d targets errs.
"""

import math
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

import numpy as np
from pydantic import Field

from rrl.compilation import Flags, Floats, Ints, kernel
from rrl.logic import descent
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, predicate_word
from rrl.logic.language import Language
from rrl.logic.parser import parse_term
from rrl.logic.refinement import Scope, Test
from rrl.logic.terms import Term, conjunction
from rrl.settings import Settings

MAX_TESTS = 10  # for each kind of action
PATTERNS = 2**MAX_TESTS
MEMORY = 4000  # examples of each kind of action, from which its tests are chosen
FIRST_CHOICE = 60  # examples
GROWTH = 0.3  # the tests are chosen anew once this share of the remembered examples is new
CHANCE = 3.0  # the χ² that a test must pass within a group, for that to count
FAR = 1e6  # from one kind of action to another


class ChosenTest(Settings):
    test: str
    weight: float = Field(ge=0)


class SavedTests(Settings):
    tests: list[list[ChosenTest]]  # for each kind of action
    chosen_from: int = Field(ge=0)  # examples


class _Memory(NamedTuple):
    """Of one kind of action. The latest examples have no truths yet."""

    examples: list[Situation]
    targets: list[float]
    truths: list[Flags]


class ChosenTests:
    """A point is one number: the kind of action, then a bit for each of its tests."""

    prolog_file = files(__package__) / "chosen_tests.pl"
    far = FAR

    def __init__(self, bias: Bias) -> None:
        self._language = Language(bias)
        self.scopes = [Scope(bias, action) for action in bias.actions]
        self._memories = {
            np.int64(predicate_word(action.predicate)).tobytes(): _Memory([], [], [])
            for action in bias.actions
        }
        self._chosen_from = 0
        self.wait = FIRST_CHOICE  # examples until the next choice
        self._use([[] for _ in self.scopes])

    def _use(self, chosen: list[list[tuple[Test, float]]]) -> None:
        """Lays the tests out as full trees, whose leaves then stand for the patterns of truths."""
        self.chosen = chosen
        self._weights = np.zeros((len(chosen), PATTERNS))  # by the bits in which two points differ
        tables: list[Ints] = []
        points, starts = [], []
        for kind, (scope, tests) in enumerate(zip(self.scopes, chosen, strict=True)):
            first, leaves = sum(map(len, tables)), 2 ** len(tests)
            table = np.zeros((2 * leaves, 4), np.int64)
            for level, (test, weight) in enumerate(tests):
                nodes = np.arange(2**level, 2 ** (level + 1))
                table[nodes, descent.TEST] = self._language.test(scope, test)
                table[nodes, descent.NO] = first + 2 * nodes
                table[nodes, descent.YES] = first + 2 * nodes + 1
                self._weights[kind] += weight * (np.arange(PATTERNS) >> len(tests) - 1 - level & 1)
            tables.append(table)
            points.append(kind * PATTERNS + np.arange(2 * leaves) % leaves)
            starts.append((scope.action, first + 1))
        self._nodes, self._point_of = np.concatenate(tables), np.concatenate(points)
        self._starts = self._language.roots(starts)

    def points(self, situations: Sequence[Situation]) -> Ints:
        return self._point_of[self._language.descend(situations, self._starts, self._nodes)[0]]

    def distances(self, queries: Ints, stored: Ints, handicaps: Floats | None = None) -> Floats:
        out = np.empty((len(queries), len(stored)))
        _distances(queries, stored, self._weights, out)
        return out

    squared_distances = distances  # a weighted count of differences is a squared Euclidean distance

    def truths_of(self, point: Ints) -> tuple[int, list[bool]]:
        """A point's kind of action, and which of that kind's tests hold."""
        kind, bits = divmod(int(point[0]), PATTERNS)
        return kind, [bool(bits >> place & 1) for place in range(len(self.chosen[kind]))][::-1]

    def rule(self, point: Ints) -> str:
        kind, truths = self.truths_of(point)
        pairs = zip(self.chosen[kind], truths, strict=True)
        goals = (test.goal if holds else Term("\\+", (test.goal,)) for (test, _), holds in pairs)
        return f"{self.scopes[kind].action} :- {conjunction(goals)}."

    def remember(self, examples: Sequence[Situation], targets: Floats) -> None:
        self.wait -= len(examples)
        for example, target in zip(examples, targets.tolist(), strict=True):
            memory = self._memories[example.actions[:8]]
            memory.examples.append(example)
            memory.targets.append(target)

    def choose(self) -> tuple[list[Situation], Floats]:
        """Chooses the tests anew. Returns the examples remembered, whose points have changed."""
        memories = list(self._memories.values())
        self._use([self._best_tests(*pair) for pair in zip(self.scopes, memories, strict=True)])
        examples = [example for memory in memories for example in memory.examples]
        self._chosen_from = len(examples)
        self.wait = max(FIRST_CHOICE, math.ceil(GROWTH * len(examples)))
        return examples, np.array([target for memory in memories for target in memory.targets])

    def _best_tests(self, scope: Scope, memory: _Memory) -> list[tuple[Test, float]]:
        candidates = self._language.probe(scope).tests
        if not (memory.examples and candidates):
            return []
        new = memory.examples[sum(map(len, memory.truths)) :][-MEMORY:]
        truths = np.concatenate([*memory.truths, self._language.truths(scope, new)])[-MEMORY:]
        memory.truths[:] = [truths]
        del memory.examples[:-MEMORY], memory.targets[:-MEMORY]
        return [
            (candidates[at], weight) for at, weight in _select(truths, np.array(memory.targets))
        ]

    def to_json(self) -> SavedTests:
        tests = [[ChosenTest(test=str(t.goal), weight=w) for t, w in own] for own in self.chosen]
        return SavedTests(tests=tests, chosen_from=self._chosen_from)

    def restore(self, saved: SavedTests) -> None:
        """The tests stay until there are as many examples again to choose from."""
        if len(saved.tests) != len(self.scopes) or max(map(len, saved.tests)) > MAX_TESTS:
            raise ValueError(f"each kind of action needs a list of at most {MAX_TESTS} tests")
        self._use([[(Test(parse_term(t.test)), t.weight) for t in own] for own in saved.tests])
        self._chosen_from = saved.chosen_from
        self.wait = max(FIRST_CHOICE, saved.chosen_from)


def _select(truths: Flags, targets: Floats) -> list[tuple[int, float]]:
    """The columns that explain the targets, each with its weight."""
    groups, effects = np.zeros(len(targets), np.int64), dict[int, float]()
    least_variance = 1e-3 * targets.var()  # where tests explain everything, weights stay finite
    while True:
        sizes = np.bincount(groups)
        residuals = targets - (np.bincount(groups, targets) / sizes)[groups]
        freedom = max(len(targets) - len(sizes), 1)
        variance = max(float(residuals @ residuals) / freedom, float(least_variance))
        if len(effects) == MAX_TESTS or variance <= 1e-22 * (targets @ targets) / len(targets):
            break
        evidence, gains, balance = _judge(truths, residuals / math.sqrt(variance), groups, sizes)
        best = int(np.argmax(evidence >= evidence.max() * (1 - 1e-9)))  # the first of equals
        if evidence[best] <= 2 * math.log(1 + truths.shape[1]):
            break
        effects[best] = variance * gains[best] / balance[best]
        groups = np.unique(2 * groups + truths[:, best], return_inverse=True)[1]
    return [(column, float(effect / variance)) for column, effect in effects.items()]


@kernel
def _judge(truths: Flags, residuals: Floats, groups: Ints, sizes: Ints) -> Floats:
    """Three sums over the groups, for each test: its χ² beyond chance, its χ², and n₁·n₂/n."""
    width = truths.shape[1]
    tables, spreads = np.zeros((len(sizes), 3, width)), np.zeros(len(sizes))
    for example, residual in enumerate(residuals):
        group, row = groups[example], truths[example]
        counts, sums, squares = tables[group, 0], tables[group, 1], tables[group, 2]
        spreads[group] += residual**2
        for test in range(width):
            counts[test] += row[test]
            sums[test] += row[test] * residual
            squares[test] += row[test] * residual**2
    out = np.zeros((3, width))
    for group in range(len(sizes)):
        for test in range(width):
            count, total, on_yes = (
                tables[group, 0, test],
                tables[group, 1, test],
                tables[group, 2, test],
            )
            share = count / sizes[group]
            balance = count * (1 - share)
            if balance > 0:
                gain = total**2 / balance
                variance = (
                    (1 - share) ** 2 * on_yes + share**2 * (spreads[group] - on_yes)
                ) / balance
                out[0, test] += max(gain / max(variance, 1.0) - CHANCE, -1.0)
                out[1, test] += gain
                out[2, test] += balance
    return out


@kernel
def _distances(queries: Ints, stored: Ints, weights: Floats, out: Floats) -> None:
    for query in range(len(queries)):
        own = weights[queries[query, 0] // PATTERNS]
        for other in range(len(stored)):
            differing = queries[query, 0] ^ stored[other, 0]
            out[query, other] = own[differing] if differing < PATTERNS else FAR
