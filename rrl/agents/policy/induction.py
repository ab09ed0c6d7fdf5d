"""Finds a small tree whose leaves' scores rank a good action first in each state.

It grows best split first, somewhat too far, and then takes out each test that does not pay for its
own description, wherever that test stands.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

import numpy as np

from rrl.agents.policy.experience import Lessons, Mask
from rrl.agents.policy.likelihood import ALL, GOOD, fit_scores, promise, side_masses
from rrl.agents.policy.truths import Truths
from rrl.compilation import Floats, Ints
from rrl.logic.bias import literals
from rrl.logic.refinement import Scope, Test
from rrl.logic.terms import Term, subterms

Q = dict(unk=1.0, short=12, over=0.4, worse=3.0, num=3.0, base=1.0, lit=1.0, mode=0.5)
SWEEPS = 30


class Sketch(NamedTuple):
    """A subtree apart from any data."""

    score: float = 0.0
    test: Test | None = None
    children: tuple[Sketch, ...] = ()


@dataclass(eq=False, slots=True)
class Draft:
    """A subtree, with the rows that reach it."""

    scope: Scope
    rows: Ints
    score: float
    masses: Floats
    test: Test | None = None
    cost: float = 0.0
    children: tuple[Draft, ...] = ()

    def walk(self) -> Iterator[Draft]:
        yield self
        for child in self.children:
            yield from child.walk()

    def sketch(self) -> Sketch:
        return Sketch(self.score, self.test, tuple(child.sketch() for child in self.children))

    def become(self, other: Draft) -> None:
        self.score, self.test, self.cost = other.score, other.test, other.cost
        self.children = other.children


class Menu(NamedTuple):
    """The candidates of a scope."""

    tests: list[Test]
    place_of: dict[Term, int]
    costs: Floats


class Menus:
    """Prices each test by the length of its description. A numeric constant costs extra, as it
    seldom carries over to a world of another size."""

    def __init__(self, truths: Truths) -> None:
        self.truths = truths
        self._menus: dict[int, Menu] = {}

    def at(self, scope: Scope) -> Menu:
        address, tests = self.truths.language.probe(scope)
        if address not in self._menus:
            of_mode = Counter(test.mode for test in tests)
            costs = [
                Q["base"]
                + Q["mode"] * math.log(of_mode[mode])
                + Q["lit"] * (len(literals(goal)) - 1)
                + Q["num"] * any(isinstance(part, int | float) for part in subterms(goal))
                for goal, mode in tests
            ]
            place_of = {test.goal: place for place, test in enumerate(tests)}
            self._menus[address] = Menu(tests, place_of, np.array(costs))
        return self._menus[address]


class Induction:
    def __init__(
        self, menus: Menus, lessons: Lessons, good: Mask, penalty: float, max_leaves: int, base=1.0
    ) -> None:
        self.menus, self.truths = menus, menus.truths
        self.weights, self.state_of = lessons.weights, lessons.state_of
        self.penalty, self.max_leaves = penalty, max_leaves
        self.row_masses = np.array([np.where(lessons.worse, Q["worse"], good + (1.0 - good) * np.array([1.0 if s.advised else Q["unk"] for s in lessons.states])[lessons.state_of]), good]) * base
        self.roots: list[Draft] = []
        self.loss = 0.0

    def improve(self, roots: list[tuple[Scope, Ints]], start: list[Sketch], rng: Random | None, pre=True):
        """With `rng`, the first splits are drawn from the better ones, to try another shape."""
        self.roots = [self._lay_out(*root, sketch) for root, sketch in zip(roots, start, strict=True)]
        self._fit()
        if pre: self._prune()
        while len(self.leaves()) < self.max_leaves and self._split_best(rng):
            if len(self.leaves()) > len(roots) + 1:
                rng = None
        self._prune()
        return self.loss, [root.sketch() for root in self.roots]

    def leaves(self) -> list[Draft]:
        return [node for root in self.roots for node in root.walk() if not node.children]

    def scores(self) -> Floats:
        """Of each row."""
        scores = np.zeros(len(self.state_of))
        for leaf in self.leaves():
            scores[leaf.rows] = leaf.score
        return scores

    def _lay_out(self, scope: Scope, rows: Ints, sketch: Sketch) -> Draft:
        states, count = self.state_of[rows], len(self.weights)
        masses = np.array([np.bincount(states, own, count) for own in self.row_masses[:, rows]], float)
        node = Draft(scope, rows, sketch.score, masses)
        if sketch.test:
            menu = self.menus.at(scope)
            place = menu.place_of[sketch.test.goal]
            truths, lines = self.truths.look_up(scope, rows)
            holds = truths[lines, place] == 1
            node.test, node.cost = menu.tests[place], self.penalty * menu.costs[place]
            node.children = (
                self._lay_out(scope.extend(node.test), rows[holds], sketch.children[0]),
                self._lay_out(scope, rows[~holds], sketch.children[1]),
            )
        return node

    def _refitted(self, sweeps: int = SWEEPS) -> tuple[float, Floats]:
        """The loss, with the cost of the tests, and the leaves' scores that give it."""
        nodes = [node for root in self.roots for node in root.walk()]
        scores = np.array([node.score for node in nodes if not node.children])
        masses = np.array([node.masses for node in nodes if not node.children])
        loss = fit_scores(masses, np.zeros_like(masses[0]), self.weights, scores, sweeps)
        return loss + sum(node.cost for node in nodes), scores

    def _fit(self) -> None:
        self.loss, scores = self._refitted()
        for leaf, score in zip(self.leaves(), scores.tolist(), strict=True):
            leaf.score = score

    def _split_best(self, rng: Random | None) -> bool:
        leaves = self.leaves()
        scaled = [leaf.masses * math.exp(leaf.score) for leaf in leaves]
        totals = np.sum(scaled, axis=0)
        chances = self.row_masses * np.exp(self.scores()) * (self.weights / totals)[:, self.state_of]
        options = [
            option
            for leaf, own in zip(leaves, scaled, strict=True)
            for option in self._options(leaf, np.maximum(totals - own, 0), chances[:, leaf.rows])
        ]
        if not options:
            return False
        _, leaf, sketch = max(options, key=lambda it: it[0] * (rng.uniform(0.4, 1) if rng else 1))
        leaf.become(self._lay_out(leaf.scope, leaf.rows, sketch))
        self._fit()
        return True

    def _options(self, leaf: Draft, rest: Floats, chances: Floats):
        """The splits of a leaf that gain enough: a cheap bound picks a few to be fitted."""
        if len(leaf.rows) < 2:
            return
        met = np.flatnonzero(leaf.masses[ALL])
        rest, weights = rest.take(met, axis=1), self.weights[met]
        masses = leaf.masses.take(met, axis=1)
        before = fit_scores(masses[None], rest, weights, np.array([leaf.score]), 0)
        if before < self.penalty * Q["over"]:
            return
        menu = self.menus.at(leaf.scope)
        truths, lines = self.truths.look_up(leaf.scope, leaf.rows)
        bounds = promise(truths, lines, chances[GOOD].copy(), chances[ALL].copy())
        order = np.argsort(-bounds / menu.costs ** 0.5, kind="stable")
        order = order[bounds[order] > 0.02]
        # Tests with the very same bound are nearly always the same split.
        _, firsts = np.unique(bounds[order], return_index=True)
        short = order[np.sort(firsts)[: Q["short"]]]
        states = np.searchsorted(met, self.state_of[leaf.rows])
        own = self.row_masses.take(leaf.rows, axis=1)
        sides = side_masses(truths[np.ix_(lines, short)], states, own, len(met))
        for place, masses in zip(short.tolist(), sides, strict=True):
            scores = np.array([leaf.score, leaf.score])
            gain = before - fit_scores(masses, rest, weights, scores, 6)
            cost = self.penalty * menu.costs[place]
            if gain > cost * Q["over"]:
                children = tuple(map(Sketch, scores.tolist()))
                yield gain - cost * Q["over"], leaf, Sketch(leaf.score, menu.tests[place], children)

    def _prune(self) -> None:
        improved = True
        while improved:
            improved = False
            for node in [node for root in self.roots for node in root.walk()][::-1]:
                if node.children and self._simplify(node):
                    improved = True

    def _simplify(self, node: Draft) -> bool:
        """Puts a leaf or one of its branches in a node's place, if that lowers the loss."""
        kept = Draft(node.scope, node.rows, node.score, node.masses, node.test, node.cost, node.children)
        yes, no = node.children
        heaviest = max((n for n in node.walk() if not n.children), key=lambda it: len(it.rows))
        simpler = [Sketch(heaviest.score)]
        simpler += [no.sketch()] * bool(no.children)
        simpler += [yes.sketch()] * bool(yes.children and yes.scope.types == node.scope.types)
        best, least = kept, self.loss
        for sketch in simpler:
            node.become(other := self._lay_out(node.scope, node.rows, sketch))
            if (loss := self._refitted()[0]) < least:
                best, least = other, loss
        node.become(best)
        if best is not kept:
            self._fit()
        return best is not kept
