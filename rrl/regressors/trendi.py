"""TRENDI: a first-order tree with a RIB store in each leaf (TRENDI paper, algorithm 1)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from rrl.compilation import Flags, Floats
from rrl.learner import ModelSize
from rrl.logic.facts import Situation
from rrl.regressors.neighbours import NeighbourSettings, distinct_rows
from rrl.regressors.rib import InstanceBased
from rrl.regressors.store import SavedExamples, Store
from rrl.settings import Settings
from rrl.trees.shown import ShownTree
from rrl.trees.tree import MAX_DEPTH, Node, SavedNode, Tree

RECHECK_SHARE = 0.2  # a leaf that would not split is tried again once this share of it is new


class TrendiSettings(NeighbourSettings):
    type: str = "trendi"
    max_variance: float = Field(0.2, gt=0)
    min_samples: int = Field(100, ge=4)
    improvement: float = Field(1.0, gt=0, le=1)  # b of equation 3
    max_nodes: int = Field(1000, ge=1)


class SavedTrendi(Settings):
    nodes: list[SavedNode]
    stored: SavedExamples


@dataclass(slots=True)
class Leaf:
    store: Store = field(default_factory=Store)
    wait: float = 0  # new examples before the next try at a split


class TRENDI(InstanceBased):
    Settings: ClassVar[type[Settings]] = TrendiSettings

    def _start(self) -> None:
        super()._start()
        self.tree = Tree(self.bias)
        self.leaves = {root.id: Leaf() for root in self.tree.roots}

    def predict(self, situations: Sequence[Situation]) -> Floats:
        points = self.metric.points(situations)
        out = np.empty(len(points))
        for leaf, arrived in self._sorted_down(situations):
            distinct, places = distinct_rows(points[arrived])
            out[arrived] = self.neighbours.predict(leaf.store, distinct)[places]
        return out

    def _sorted_down(
        self, situations: Sequence[Situation]
    ) -> Iterator[tuple[Leaf, NDArray[np.bool_]]]:
        reached = self.tree.route(situations)
        return ((self.leaves[node], reached == node) for node in set(reached.tolist()))

    def learn(self, examples: Sequence[Situation], targets: Floats) -> None:
        for example, target in zip(examples, targets.tolist(), strict=True):
            node = self.tree.by_id[self.tree.route([example])[0]]
            leaf = self.leaves[node.id]
            if self.neighbours.offer(leaf.store, example, self.metric.points([example]), target):
                leaf.wait -= 1
                if len(leaf.store) >= self.settings.min_samples and leaf.wait <= 0:
                    leaf.wait = RECHECK_SHARE * len(leaf.store)
                    self._try_split(node, leaf.store)
                stores = [each.store for each in self.leaves.values()]
                if sum(map(len, stores)) > self.settings.max_examples:
                    max(stores, key=len).remove([0])

    def _try_split(self, node: Node, store: Store) -> None:
        """Splits if two stores predict their examples better than one does (equation 3)."""
        if self.tree.size + 2 > self.settings.max_nodes or node.depth >= MAX_DEPTH:
            return
        truths = self.tree.language.truths(node.scope, store.examples)
        yes_counts = truths.sum(axis=0)
        usable = np.flatnonzero((yes_counts >= 2) & (yes_counts <= len(store) - 2))
        if not len(usable):
            return
        unsplit = np.ones((1, len(store)), np.uint8)
        errors = self._errors(store, np.vstack([unsplit, truths.T[usable]]))
        shares = np.round(errors / max(errors[0], 1e-9), 9)  # rounding must not break ties
        best = int(np.argmin(shares[1:]))
        if shares[1 + best] < self.settings.improvement * shares[0]:
            holds = truths[:, usable[best]] == 1
            yes, no = self.tree.split(node, self.tree.candidates(node)[usable[best]])
            del self.leaves[node.id]
            self.leaves |= {yes.id: Leaf(store.part(holds)), no.id: Leaf(store.part(~holds))}

    def _errors(self, store: Store, sides: Flags) -> Floats:
        """For each row of `sides`, the summed error in predicting each example from the others on
        its side, by equation 1. The envelope would not do: taking examples away only lowers it."""
        distances, values = self.metric.distances(store.points, store.points), store.values
        np.fill_diagonal(distances, np.inf)
        weights = 1 / (distances + self.settings.delta)
        terms = weights * values
        yes = sides.T.astype(np.float64)

        def own_side(matrix: Floats) -> Floats:
            on_yes = matrix @ yes
            return np.where(sides.T, on_yes, matrix.sum(axis=1, keepdims=True) - on_yes)

        errors: Floats = np.abs(own_side(terms) / own_side(weights) - values[:, None]).sum(axis=0)
        return errors

    def _summary(self, node: Node) -> tuple[float, float]:
        below = [self.leaves[each.id].store.values for each in node.walk() if not each.children]
        values = np.concatenate(below)
        return float(values.mean()) if len(values) else 0.0, len(values)

    def size(self) -> ModelSize:
        stored = sum(len(leaf.store) for leaf in self.leaves.values())
        return ModelSize(len(self.leaves), self.tree.size, stored)

    def shown(self) -> ShownTree:
        stores = {node: leaf.store for node, leaf in self.leaves.items()}
        return ShownTree(self.tree, self._summary, stores, self.neighbours)

    def to_json(self) -> dict[str, Any]:
        stored = SavedExamples.of([self.leaves[leaf.id].store for leaf in self.tree.leaves()])
        return SavedTrendi(nodes=self.tree.save(self._summary), stored=stored).model_dump()

    def restore(self, saved: Any) -> None:
        model = SavedTrendi.model_validate(saved)
        self.tree.restore(model.nodes)
        self.leaves = {leaf.id: Leaf() for leaf in self.tree.leaves()}
        examples, values = model.stored.read()
        everything = Store()
        everything.extend(examples, self.metric.points(examples), values)
        for leaf, arrived in self._sorted_down(examples):
            leaf.store = everything.part(arrived)
