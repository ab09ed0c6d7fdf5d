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

R = dict(margin=2.0, teach=1.0, stud=1.0, distil=True, temp=1.0, boost=0, back=2, nt=3, ns=4, ens=3, sharp=2, rev=True)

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
        self._others = []

    def predict(self, situations: Sequence[Situation]) -> Floats:
        return self.scores[self.tree.route(situations)]

    def explore(self, situation: Situation, rng: Random) -> int:
        scores = self.predict([situation]).tolist()
        if rng.random() < self.settings.epsilon:
            untried = self.experience.least_tried(situation)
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
        if R["boost"]:
            scores = np.zeros(len(lessons.good)); parts = []
            empty = [Sketch()] * len(scopes)
            def stage(base, start):
                it = Induction(self.menus, lessons, lessons.good, own.penalty * R["teach"], len(scopes) + R["boost"], np.exp(base))
                it.improve(self._roots, start, None)
                return it.scores(), [r.sketch() for r in it.roots]
            for _ in range(15):
                part = stage(scores, empty)
                if not any(s.test for s in part[1]): break
                parts.append(part); scores = scores + part[0]
            for _ in range(R["back"]):
                for k, part in enumerate(parts):
                    parts[k] = stage(scores - part[0], part[1]); scores = scores - part[0] + parts[k][0]
            self._parts = parts
        else:
          teachers = self._induce(lessons, lessons.good, self._teacher, R["teach"], R["nt"])
          self._teacher = [root.sketch() for root in teachers[0].roots]
          scores = np.mean([teacher.scores() for teacher in teachers[:R["ens"]]], axis=0)
        highest = np.full(len(lessons.states), -np.inf)
        np.maximum.at(highest, lessons.state_of, scores)
        likely = np.minimum(np.exp(R["sharp"]*(scores - highest[lessons.state_of] + R["margin"])), 1) * ~lessons.worse
        student = self._induce(lessons, np.maximum(lessons.good, likely), self._student, R["stud"], R["ns"])[0]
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

    def _induce(self, lessons: Lessons, good: Mask, earlier: list[Sketch], pen, n) -> list[Induction]:
        tries = []
        rng = self._rng
        for attempt in range(n):
            induction = Induction(self.menus, lessons, good, self.settings.penalty * pen, self.settings.max_leaves)
            if attempt == 0:
                induction.improve(self._roots, earlier, None)
            elif attempt == 1 or not R["rev"]:
                induction.improve(self._roots, [Sketch()] * len(earlier), rng)
            else:
                start = []
                for k, (scope, _) in enumerate(self._roots):
                    pool = [n.test for it in tries + self._others for n in it.roots[k].walk() if n.test and n.scope.types == n.children[0].scope.types == scope.types]
                    start.append(Sketch(0.0, rng.choice(list(dict.fromkeys(pool))), (Sketch(), Sketch())) if pool else Sketch())
                induction.improve(self._roots, start, None, False)
            tries.append(induction)
        self._others = tries
        return sorted(tries, key=lambda it: it.loss)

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
