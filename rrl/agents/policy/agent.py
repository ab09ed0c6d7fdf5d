"""Acts by one first-order tree of scores, which it refits to its experience from time to time."""

from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from rrl.agents.base import Agent, AgentSettings, boltzmann
from rrl.agents.policy.distillation import Distiller
from rrl.agents.policy.experience import Experience
from rrl.agents.policy.induction import Draft, Sketch
from rrl.compilation import Floats
from rrl.environments.base import Episode
from rrl.learner import Format, ModelSize
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.logic.language import Language
from rrl.trees.display import show_trees
from rrl.trees.shown import ShownTree
from rrl.trees.tree import MAX_DEPTH, Node, SavedTree, Tree

REFIT_GROWTH = 0.1  # later refits wait until the episodes on a task have grown by this share,
ROWS_PER_EPISODE = 2000  # and for an episode per this many remembered actions,
MAX_WAIT = 10  # but at most for this many times `refit_every`


class PolicySettings(AgentSettings):
    type: str = "policy"
    refit_every: int = Field(10, ge=1)  # episodes, at first
    penalty: float = Field(1.0, gt=0)  # for each test, in log-likelihood per unit of description
    max_leaves: int = Field(40, ge=2, le=MAX_DEPTH)
    epsilon: float = Field(0.3, ge=0, le=1)  # the chance of a state's least tried actions
    half_life: float = Field(500, gt=0)  # in episodes, of a state's weight since its last visit
    max_examples: int = Field(100_000, ge=1)  # actions of remembered states
    deterministic: bool = False  # then a step with a new reward shows that the task has changed
    cautious: bool = False  # after a dead end, only guided steps are copied


class PolicyLearning(Agent):
    Settings: ClassVar[type[AgentSettings]] = PolicySettings

    def __init__(self, settings: PolicySettings, bias: Bias) -> None:
        self.settings, self.bias = settings, bias
        self.experience = Experience(bias, settings.deterministic, settings.max_examples)
        self._distiller = Distiller(Language(bias), settings.penalty, settings.max_leaves)
        self.tree = Tree(bias, language=self._distiller.language)
        self.scores, self.counts = np.zeros((2, len(bias.actions)))  # by node
        self._sketches = [Sketch()] * len(bias.actions)
        self._rng = Random(0)
        self._waited = 0

    def predict(self, situations: Sequence[Situation]) -> Floats:
        return self.scores[self.tree.route(situations)]

    def explore(self, situation: Situation, rng: Random) -> int:
        scores = self.predict([situation]).tolist()
        places: Sequence[int] = range(len(scores))
        if rng.random() < self.settings.epsilon:
            places = self.experience.least_tried(situation)
        return places[boltzmann([scores[place] for place in places], 1, rng)]

    def learn(self, episode: Episode) -> None:
        self.experience.add(episode)
        self._waited += 1
        least, seen = self.settings.refit_every, self.experience
        due = max(least, REFIT_GROWTH * seen.episodes, seen.rows_held / ROWS_PER_EPISODE)
        if self._waited >= min(due, MAX_WAIT * least):
            self._waited = 0
            self._refit()

    def _refit(self) -> None:
        own = self.settings
        if self.experience.renumber() or self._distiller.language.is_crowded:
            self._distiller = Distiller(Language(self.bias), own.penalty, own.max_leaves)
        lessons = self.experience.lessons(own.discount, own.half_life, own.cautious)
        if lessons.states:
            self._adopt(self._distiller.fit(lessons, self._sketches, self._rng))

    def _adopt(self, roots: list[Draft]) -> None:
        self._sketches = [root.sketch() for root in roots]
        self.tree = Tree(self.bias, language=self._distiller.language)
        self.scores, self.counts = np.zeros((2, sum(len([*root.walk()]) for root in roots)))
        pending = list(zip(self.tree.roots, roots, strict=True))
        while pending:
            node, draft = pending.pop()
            self.scores[node.id], self.counts[node.id] = draft.score, len(draft.rows)
            if draft.test:
                pending += zip(self.tree.split(node, draft.test), draft.children, strict=True)

    def _summary(self, node: Node) -> tuple[float, float]:
        return float(self.scores[node.id]), float(self.counts[node.id])

    def size(self) -> ModelSize:
        return ModelSize(len(self.tree.leaves()), self.tree.size)

    def show(self, format: Format = "text") -> str:
        return show_trees([ShownTree(self.tree, self._summary, is_policy=True)], format)

    def to_json(self) -> dict[str, Any]:
        return SavedTree(nodes=self.tree.save(self._summary)).model_dump(exclude_defaults=True)

    def restore(self, saved: Any) -> None:
        entries = SavedTree.model_validate(saved).nodes
        nodes = self.tree.restore(entries)
        self.scores, self.counts = np.zeros((2, len(nodes)))
        for node, entry in zip(nodes, entries, strict=True):
            self.scores[node.id], self.counts[node.id] = entry.value, entry.count
