"""Finds a small tree whose leaves' scores rank a good action first in each state.

It grows best split first, somewhat too far, and then takes out each test that does not pay for its
own description, wherever that test stands.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rrl.agents.policy.likelihood import ALL, GOOD, fit_scores, promise, side_masses
from rrl.agents.policy.menus import Menus
from rrl.agents.policy.truths import Truths
from rrl.compilation import Floats, Ints
from rrl.logic.refinement import Scope, Test

SWEEPS, TRIAL_SWEEPS = 30, 6  # of `fit_scores`, for a tree and for a split on trial
SHORTLIST = 12  # splits on trial at each leaf
OVERGROWTH = 0.4  # the share of its cost that a split must gain: those below it may repay the rest
LEAST_PROMISE = 0.02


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


class Problem(NamedTuple):
    """States with a weight, and a row for each of their actions."""

    menus: Menus
    truths: Truths
    roots: list[tuple[Scope, Ints]]  # for each kind of action, with its rows
    weights: Floats
    state_of: Ints
    masses: Floats  # of each row: ALL and GOOD
    penalty: float
    max_leaves: int


class Induction:
    """One descent of the loss, from a sketch for each root."""

    def __init__(self, problem: Problem, start: Sequence[Sketch], keep_start: bool = False) -> None:
        """With `keep_start`, the sketches' tests are not doubted until the tree has grown."""
        self.problem = problem
        pairs = zip(problem.roots, start, strict=True)
        self.roots = [self._lay_out(*root, sketch) for root, sketch in pairs]
        self._fit()
        if not keep_start:
            self._prune()
        while len(self._leaves()) < problem.max_leaves and self._split_best():
            pass
        self._prune()

    def sketches(self) -> list[Sketch]:
        return [root.sketch() for root in self.roots]

    def scores(self) -> Floats:
        """Of each row."""
        scores = np.zeros(len(self.problem.state_of))
        for leaf in self._leaves():
            scores[leaf.rows] = leaf.score
        return scores

    def _nodes(self) -> list[Draft]:
        return [node for root in self.roots for node in root.walk()]

    def _leaves(self) -> list[Draft]:
        return [node for node in self._nodes() if not node.children]

    def _lay_out(self, scope: Scope, rows: Ints, sketch: Sketch) -> Draft:
        problem = self.problem
        states, count = problem.state_of[rows], len(problem.weights)
        masses = [np.bincount(states, own, count) for own in problem.masses[:, rows]]
        node = Draft(scope, rows, sketch.score, np.array(masses, np.float64))
        if sketch.test:
            menu = problem.menus.at(scope)
            place = menu.place_of[sketch.test.goal]
            truths, lines = problem.truths.look_up(scope, rows)
            holds = truths[lines, place] == 1
            node.test, node.cost = menu.tests[place], problem.penalty * menu.costs[place]
            node.children = (
                self._lay_out(scope.extend(node.test), rows[holds], sketch.children[0]),
                self._lay_out(scope, rows[~holds], sketch.children[1]),
            )
        return node

    def _refitted(self) -> tuple[float, Floats]:
        """The loss, with the cost of the tests, and the leaves' scores that give it."""
        nodes = self._nodes()
        scores = np.array([node.score for node in nodes if not node.children])
        masses = np.array([node.masses for node in nodes if not node.children])
        loss = fit_scores(masses, np.zeros_like(masses[0]), self.problem.weights, scores, SWEEPS)
        return loss + sum(node.cost for node in nodes), scores

    def _fit(self) -> None:
        self.loss, scores = self._refitted()
        for leaf, score in zip(self._leaves(), scores.tolist(), strict=True):
            leaf.score = score

    def _split_best(self) -> bool:
        problem, leaves = self.problem, self._leaves()
        scaled = [leaf.masses * math.exp(leaf.score) for leaf in leaves]
        totals = np.sum(scaled, axis=0)
        per_mass = (problem.weights / totals)[:, problem.state_of]
        chances = problem.masses * np.exp(self.scores()) * per_mass
        options = [
            (gain, leaf, sketch)
            for leaf, own in zip(leaves, scaled, strict=True)
            if len(leaf.rows) > 1
            for gain, sketch in self._splits(leaf, np.maximum(totals - own, 0), chances)
            if gain > 0
        ]
        if not options:
            return False
        _, leaf, sketch = max(options, key=lambda option: option[0])
        leaf.become(self._lay_out(leaf.scope, leaf.rows, sketch))
        self._fit()
        return True

    def _splits(self, leaf: Draft, rest: Floats, chances: Floats) -> Iterator[tuple[float, Sketch]]:
        """Some splits of a leaf, and their net gain: a cheap bound picks a few to be fitted."""
        problem = self.problem
        met = np.flatnonzero(leaf.masses[ALL])
        rest, weights = rest.take(met, axis=1), problem.weights[met]
        whole = leaf.masses.take(met, axis=1)
        before = fit_scores(whole[None], rest, weights, np.array([leaf.score]), 0)
        if before < problem.penalty * OVERGROWTH:
            return
        menu = problem.menus.at(leaf.scope)
        truths, lines = problem.truths.look_up(leaf.scope, leaf.rows)
        bounds = promise(truths, lines, chances[GOOD, leaf.rows], chances[ALL, leaf.rows])
        short = _shortlist(bounds, menu.costs)
        states = np.searchsorted(met, problem.state_of[leaf.rows])
        own = problem.masses.take(leaf.rows, axis=1)
        sides = side_masses(truths[np.ix_(lines, short)], states, own, len(met))
        for place, masses in zip(short.tolist(), sides, strict=True):
            scores = np.array([leaf.score, leaf.score])
            gain = before - fit_scores(masses, rest, weights, scores, TRIAL_SWEEPS)
            split = Sketch(leaf.score, menu.tests[place], tuple(map(Sketch, scores.tolist())))
            yield gain - OVERGROWTH * problem.penalty * menu.costs[place], split

    def _prune(self) -> None:
        while sum(self._simplify(node) for node in self._nodes()[::-1] if node.children):
            pass

    def _simplify(self, node: Draft) -> bool:
        """Puts a leaf or one of its branches in a node's place, if that lowers the loss."""
        kept = copy(node)
        yes, no = node.children
        heaviest = max((n for n in node.walk() if not n.children), key=lambda it: len(it.rows))
        simpler = [Sketch(heaviest.score)]
        if no.children:
            simpler.append(no.sketch())
        if yes.children and yes.scope.types == node.scope.types:
            simpler.append(yes.sketch())
        best, least = kept, self.loss
        for sketch in simpler:
            node.become(other := self._lay_out(node.scope, node.rows, sketch))
            if (loss := self._refitted()[0]) < least:
                best, least = other, loss
        node.become(best)
        if best is not kept:
            self._fit()
        return best is not kept


def _shortlist(bounds: Floats, costs: Floats) -> Ints:
    order = np.argsort(-bounds / np.sqrt(costs), kind="stable")
    order = order[bounds[order] > LEAST_PROMISE]
    # Tests with the very same bound are nearly always the same split.
    _, firsts = np.unique(bounds[order], return_index=True)
    return order[np.sort(firsts)[:SHORTLIST]]
