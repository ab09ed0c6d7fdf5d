"""From lessons to one small tree, by way of a boosted teacher.

Lessons name a good action or two in each state, and say nothing of the untried ones, of which many
are as good. A tree fitted to the lessons alone has to describe every good action. So a sum of small
trees first guesses which actions are good, and the final tree needs only to pick one of them.
"""

from collections.abc import Sequence
from random import Random

import numpy as np

from rrl.agents.policy.experience import Lessons
from rrl.agents.policy.induction import Draft, Induction, Problem, Sketch
from rrl.agents.policy.menus import Menus
from rrl.agents.policy.truths import Truths
from rrl.compilation import Floats
from rrl.logic.language import Language
from rrl.logic.refinement import Scope, Test

WORSE_MASS = 8.0  # an action known to be worse counts for this many untried ones
STAGES, BACKFITS = 15, 2  # of a teacher
SPLITS_PER_STAGE = 1, 2  # a teacher for each: on few lessons they err in different places
MARGIN = 2.5  # an action that the teacher scores this close to the best is taken to be good
SHARPNESS = 2.0  # how fast that belief falls beyond the margin
RESTARTS = 5


class Distiller:
    def __init__(self, language: Language, penalty: float, max_leaves: int) -> None:
        self.language, self.penalty, self.max_leaves = language, penalty, max_leaves
        self._menus, self._truths = Menus(language), Truths(language)
        self._scopes = [Scope(language.bias, action) for action in language.bias.actions]
        self._bare = [Sketch()] * len(self._scopes)

    def fit(self, lessons: Lessons, earlier: Sequence[Sketch], rng: Random) -> list[Draft]:
        """A root for each kind of action."""
        self._truths.take_up(lessons)
        problem = Problem(
            self._menus,
            self._truths,
            [(scope, self._truths.rows_of(scope)) for scope in self._scopes],
            lessons.weights,
            lessons.state_of,
            np.array([np.where(lessons.worse, WORSE_MASS, 1), lessons.good]),
            self.penalty,
            self.max_leaves + len(self._scopes) - 1,
        )
        teacher = [tree for splits in SPLITS_PER_STAGE for tree in self._boost(problem, splits)]
        scores = np.sum([tree.scores() for tree in teacher], axis=0) / len(SPLITS_PER_STAGE)
        problem = problem._replace(masses=np.array([problem.masses[0], _beliefs(lessons, scores)]))
        return self._search(problem, earlier, teacher, rng).roots

    def _boost(self, problem: Problem, splits: int) -> list[Induction]:
        """Adds trees while they pay, then refits each one given the others."""
        problem = problem._replace(max_leaves=len(self._scopes) + splits)

        def stage(others: Floats, start: Sequence[Sketch]) -> Induction:
            return Induction(problem._replace(masses=problem.masses * np.exp(others)), start)

        stages: list[Induction] = []
        scores = np.zeros(len(problem.state_of))
        while len(stages) < STAGES and (not stages or _has_tests(stages[-1])):
            stages.append(stage(scores, self._bare))
            scores += stages[-1].scores()
        grown = [place for place, tree in enumerate(stages) if _has_tests(tree)]
        for place in grown * BACKFITS:
            scores -= stages[place].scores()
            stages[place] = stage(scores, stages[place].sketches())
            scores += stages[place].scores()
        return stages

    def _search(
        self, problem: Problem, earlier: Sequence[Sketch], teacher: list[Induction], rng: Random
    ) -> Induction:
        """Greedy growth is at the mercy of its first split, so others are tried at the top: first
        the tests of the best tree, then the teacher's."""
        found = [Induction(problem, start) for start in (earlier, self._bare)]
        best = min(found, key=lambda it: it.loss)
        own, taught = self._openings(found), self._openings(teacher)
        openings = dict.fromkeys(rng.sample(own, len(own)) + rng.sample(taught, len(taught)))
        fresh = [
            (root, test)
            for root, test in openings
            if all(test != it.roots[root].test for it in found)
        ]
        for root, test in fresh[:RESTARTS]:
            start = best.sketches()
            start[root] = Sketch(0.0, test, (Sketch(), Sketch()))
            best = min(best, Induction(problem, start, keep_start=True), key=lambda it: it.loss)
        return best

    def _openings(self, trees: Sequence[Induction]) -> list[tuple[int, Test]]:
        """The tests in some trees that could stand at their root, with that root's place."""
        return [
            (place, node.test)
            for tree in trees
            for place, root in enumerate(tree.roots)
            for node in root.walk()
            if node.test and node.test.goal in self._menus.at(root.scope).place_of
        ]


def _has_tests(tree: Induction) -> bool:
    return any(root.test for root in tree.roots)


def _beliefs(lessons: Lessons, scores: Floats) -> Floats:
    """How likely each action is to be good."""
    highest = np.full(len(lessons.states), -np.inf)
    np.maximum.at(highest, lessons.state_of, scores)
    shortfall = np.maximum(highest[lessons.state_of] - scores - MARGIN, 0)
    return np.where(lessons.good | lessons.worse, lessons.good, np.exp(-SHARPNESS * shortfall))
