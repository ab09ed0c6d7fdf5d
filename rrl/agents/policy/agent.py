"""Acts by one first-order tree of scores, which it refits to its experience from time to time."""

from collections.abc import Sequence
from random import Random
from typing import Any, ClassVar

import numpy as np
from pydantic import Field

from rrl.agents.base import Agent, AgentSettings, boltzmann
from rrl.agents.policy.experience import Experience, Lessons, Mask
from rrl.agents.policy.induction import Induction, Menus, Sketch
from rrl.agents.policy.truths import Truths
from rrl.compilation import Floats
from rrl.environments.base import Episode
from rrl.learner import Format, ModelSize
from rrl.logic.bias import Bias
from rrl.logic.facts import Situation
from rrl.logic.language import Language
from rrl.logic.refinement import Scope
from rrl.regressors.display import show_trees
from rrl.regressors.shown import ShownTree
from rrl.regressors.tree import MAX_DEPTH, Node, SavedTree, Tree

R = dict(margin=1.0, teach=1.0, stud=1.0, distil=True, temp=1.0, boost=0, grow=0.1)

class PolicySettings(AgentSettings):
    type: str = "policy"
    refit_every: int = Field(25, ge=1)  # episodes
    penalty: float = Field(1.0, gt=0)  # for each test, in log-likelihood per unit of description
    max_leaves: int = Field(40, ge=2, le=MAX_DEPTH)
    epsilon: float = Field(0.3, ge=0, le=1)  # the chance of an action not yet tried in a state
    half_life: float = Field(500, gt=0)  # in episodes, of a state's weight since its last visit
    max_examples: int = Field(100_000, ge=1)  # actions of remembered states
    deterministic: bool = False  # then a step with a new reward shows that the task has changed


class PolicyLearning(Agent):
    Settings: ClassVar[type[AgentSettings]] = PolicySettings

    def __init__(self, settings: PolicySettings, bias: Bias) -> None:
        self.settings, self.bias = settings, bias
        self.experience = Experience(bias, settings.deterministic, settings.max_examples)
        self.menus = Menus(Truths(Language(bias)))
        self.tree = Tree(bias, language=self.menus.truths.language)
        self.scores, self.counts = np.zeros((2, len(bias.actions)))
        self._teacher = self._student = [Sketch()] * len(bias.actions)
        self._rng = Random(0)
        self._last = 0

    def predict(self, situations: Sequence[Situation]) -> Floats:
        return self.scores[self.tree.route(situations)]

    def explore(self, situation: Situation, rng: Random) -> int:
        scores = self.predict([situation]).tolist()
        if rng.random() < self.settings.epsilon and (untried := self.experience.untried(situation)):
            return untried[boltzmann([scores[place] for place in untried], R["temp"], rng)]
        return boltzmann(scores, 1, rng)

    def learn(self, episode: Episode) -> None:
        self.experience.add(episode)
        if self.experience.episodes % self.settings.refit_every == 0:
            self._refit()

    def announce(self) -> None:
        self.experience.forget()

    def _refit(self) -> None:
        own = self.settings
        lessons = self.experience.lessons(own.discount, own.half_life)
        if not lessons.states:
            return
        if self.menus.truths.language.is_crowded:
            self.menus = Menus(Truths(Language(self.bias)))
        truths = self.menus.truths
        truths.take_up(lessons)
        scopes = [Scope(self.bias, action) for action in self.bias.actions]
        self._roots = [(scope, truths.rows_of(scope)) for scope in scopes]
        teacher = self._induce(lessons, lessons.good, self._teacher, R["teach"])
        self._teacher = [root.sketch() for root in teacher.roots]
        student = teacher
        if R["distil"]:
            scores = teacher.scores()
            highest = np.full(len(lessons.states), -np.inf)
            np.maximum.at(highest, lessons.state_of, scores)
            likely = (scores > highest[lessons.state_of] - R["margin"]) & ~lessons.worse
            student = self._induce(lessons, lessons.good | likely, self._student, R["stud"])
            self._student = [root.sketch() for root in student.roots]
        self.tree = Tree(self.bias, language=truths.language)
        summaries = {}
        pending = list(zip(self.tree.roots, student.roots, strict=True))
        while pending:
            node, draft = pending.pop()
            summaries[node.id] = draft.score, len(draft.rows)
            if draft.test:
                pending += zip(self.tree.split(node, draft.test), draft.children, strict=True)
        self.scores, self.counts = np.array([summaries[i] for i in range(len(summaries))]).T

    def _induce(self, lessons: Lessons, good: Mask, earlier: list[Sketch], pen) -> Induction:
        tries = []
        for start, rng in (earlier, None), ([Sketch()] * len(earlier), self._rng):
            induction = Induction(self.menus, lessons, good, self.settings.penalty * pen, self.settings.max_leaves)
            induction.improve(self._roots, start, rng)
            tries.append(induction)
        return min(tries, key=lambda it: it.loss)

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
