"""A saved model in use: it predicts, acts, explains and shows itself, is tested and plans."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from os import PathLike
from pathlib import Path
from random import Random
from typing import Any, NamedTuple

from rrl.agents import AGENTS, Agent, Supervised
from rrl.agents.episodes import follow
from rrl.compilation import Floats
from rrl.config.located import Block, as_block, merged, refuse_unknown_keys, validated
from rrl.config.parts import Component, component, needs
from rrl.config.resolved import REINFORCEMENT, Briefing, Learning, innermost
from rrl.config.resolving import EpisodeTests, StreamTests
from rrl.config.variants import Changes, read_changes
from rrl.environments.base import Environment, Guide, Play
from rrl.errors import InputError
from rrl.learner import Format, Learner, ModelSize
from rrl.logic.bias import Bias
from rrl.logic.facts import Fact, Situation, example, pack, pack_fact, predicates_in
from rrl.logic.spelling import refuse_misspelt
from rrl.logic.terms import Predicate, show_predicate
from rrl.registry import Registry
from rrl.regressors import REGRESSORS
from rrl.regressors.base import Example, as_example
from rrl.running.scoring import assess, random_for_test, trace
from rrl.running.stored_task import StoredTask, Untrusted
from rrl.settings import SourceFile, read_text
from rrl.storage.layout import Row
from rrl.storage.models import SavedModel, blamed_on_damage, read_model
from rrl.task import Task
from rrl.trees.explain import Explainer, Explanation


def load_model(path: str | PathLike[str], *, trust_code: bool = False) -> Model:
    """Opens a `model.json`, or a run's folder that holds one.

    A model holds any Python of the user's that it needs, which runs only with `trust_code`.
    """
    saved = read_model(Path(path))
    with blamed_on_damage(path, but=Untrusted):
        return Model(saved, trust_code, Path(path))


class Assessment(NamedTuple):
    measures: Row  # the score, then the task's own
    size: int  # how many episodes or examples
    unit: str
    traces: Iterable[dict[str, Any]]  # one for each episode


class Model:
    """A frozen learner."""

    def __init__(self, saved: SavedModel, trust_code: bool, path: Path = Path()) -> None:
        self._saved, self._stored = saved, StoredTask(saved, trust_code, path)
        self._learning = learning = Learning(
            _part(saved.agent, "agent", AGENTS), _part(saved.regressor, "regressor", REGRESSORS)
        )
        needs_regressor = not learning.agent or needs(learning.agent.cls, "regressor")
        if needs_regressor != bool(learning.regressor):
            raise InputError("its agent and its regressor do not go together")
        if not trust_code and any(part.settings.runs_code for part in learning.parts().values()):
            raise Untrusted
        self.name, self._bias = learning.name, Bias(saved.bias)
        self._guide: Callable[[], Guide] = _no_guide
        briefing = Briefing(self._bias, self._stored.metric(), saved.classes)
        self.learner: Learner = learning.build(briefing, guide=lambda: self._guide())
        self.learner.restore(saved.learned)
        self._rng = Random(saved.seed)
        self._spelt_rightly: set[Predicate] = set()

    def predict_one(self, x: Example) -> float:
        """The value of an action in a state, a numeric target, or how well the first class fits."""
        return float(self.predict_many([x])[0])

    def predict_many(self, xs: Iterable[Example]) -> Floats:
        return self.learner.predict([self._checked(as_example(x)) for x in xs])

    def labels(self, xs: Iterable[Example]) -> list[str | float]:
        """The class, or the number, of each example."""
        return self._labeller.labels([self._checked(as_example(x)) for x in xs])

    def act(self, facts: Iterable[Fact], actions: Iterable[Fact]) -> Fact:
        """The best of some actions, as it was written. Ties are broken at random."""
        if not (offered := list(actions)):
            raise InputError("give at least one action to choose from")
        packed = b"".join(map(pack_fact, offered))
        self._guide = _no_guide
        question = _Question(self._checked(Situation(pack(facts), packed, len(offered))), offered)
        (ranking,) = self.agent.rankings([question], self._rng)
        return offered[next(iter(ranking))]

    def explain(self, facts: Iterable[Fact], action: Fact | None = None) -> Explanation:
        """The rule that gives an action its value, with what its variables stand for."""
        return self.explain_example(self._checked(example(facts, action)))

    def explain_example(self, x: Situation) -> Explanation:
        """Among more than two classes, it explains the one that fits best."""
        values = [float(part.predict([x])[0]) for part, _ in self._explainers]
        _, explainer = self._explainers[values.index(max(values))]
        return explainer.explain(x, max(values)) if explainer else Explanation(max(values), "", {})

    @cached_property
    def _explainers(self) -> list[tuple[Any, Explainer | None]]:
        parts = innermost(self.learner)
        trees = (part.shown() if hasattr(part, "shown") else None for part in parts)
        return [(part, tree and Explainer(tree)) for part, tree in zip(parts, trees, strict=True)]

    def size(self) -> ModelSize:
        return self.learner.size()

    def show(self, format: Format = "text") -> str:
        return self.learner.show(format)

    def evaluate(self, changes: Changes = (), seed: int | None = None) -> Assessment:
        """Without changes or a seed, this is the last test of the model's run again."""
        kind, (other, tests) = self._stored.kind, self._split(changes)
        task = self._task(other)
        size = getattr(
            validated(EpisodeTests if kind == REINFORCEMENT else StreamTests, tests), kind.unit
        )
        if kind.unit not in tests:
            size = self._saved.test_size or size
        measures, played = assess(self.learner, task, size, self.random_for(seed))
        if not isinstance(task, Environment):
            if self._saved.learned_from_task and "path" not in other:
                measures = {"score on its own training set": measures["score"]}
            return Assessment(measures, len(getattr(task, "examples", range(size))), kind.unit, ())
        discount = getattr(self.agent.settings, "discount", 1.0)
        traces = (trace(task, episode, discount) for episode in played)
        return Assessment(measures, len(played), kind.unit, traces)

    def random_for(self, seed: int | None) -> Random:
        return random_for_test(self._saved.seed if seed is None else seed, self._saved.step)

    def environment(self, changes: Changes = ()) -> Environment:
        """The world in which it was last tested, or a changed one."""
        _ = self.agent
        world = self._task(self._split(changes)[0])
        assert isinstance(world, Environment)
        return world

    def plan(
        self, problem: str | PathLike[str], max_steps: int | None = None, **options: Any
    ) -> str | None:
        """A plan for a problem file, in the task's own format, or None if none is found."""
        plan = self.capability("plan", "plans for a problem file")
        found: str | None = plan(
            partial(follow, self.agent), _source(problem), max_steps, **options
        )
        return found

    def label_file(self, examples: str | PathLike[str]) -> list[tuple[str, str | float]]:
        """The name and the predicted label of each example in a file like the training set."""
        named = self.capability("read_examples", "reads examples from a file")(_source(examples))
        labels = self._labeller.labels([situation for _, situation in named])
        return [(name, label) for (name, _), label in zip(named, labels, strict=True)]

    def capability(self, name: str, purpose: str) -> Callable[..., Any]:
        """A static method of the task's class, with the task's settings as its first argument."""
        task = self._stored.component
        if not hasattr(task.cls, name):
            raise InputError(
                f"this needs the model of a task that {purpose}; "
                f"this one is of {task.settings.type}"
            )
        return partial(getattr(task.cls, name), task.settings)

    @property
    def agent(self) -> Agent:
        if not isinstance(self.learner, Agent):
            raise InputError("this model labels examples; only one of an `environment` acts")
        return self.learner

    @property
    def _labeller(self) -> Supervised:
        if not isinstance(self.learner, Supervised):
            raise InputError("this model acts in an environment; only one of `data` gives labels")
        return self.learner

    def _split(self, changes: Changes) -> tuple[Block, Block]:
        """Into those of the task, and those of the test."""
        kind, given = self._stored.kind, read_changes(changes)
        refuse_unknown_keys(given, ["evaluation", kind.task])
        tests = given.section("evaluation")
        refuse_unknown_keys(tests, kind)
        return merged(given.section(kind.task), tests.section(kind.task)), tests.without(kind.task)

    def _task(self, changes: Block) -> Task:
        task = self._stored.build(changes)
        if isinstance(task, Environment):
            self._guide = cache(task.guide)
        return task

    def _checked(self, situation: Situation) -> Situation:
        """A misspelt predicate would silently make every test on the right one false."""
        if new := predicates_in(situation.facts) - self._spelt_rightly:
            refuse_misspelt(map(show_predicate, new), self._known_predicates, "these facts")
            self._spelt_rightly |= new
        return situation

    @cached_property
    def _known_predicates(self) -> set[str]:
        bias, fixed = self._bias, self._stored.as_saved.cls.predicates
        known = [*bias.given_predicates(), *bias.types, *bias.rules.dynamic, *fixed]
        return {*self._saved.predicates, *map(show_predicate, known)}


class _Question(Play):
    """A state that a caller has described, with no world behind it."""

    def __init__(self, situation: Situation, actions: Sequence[Fact]) -> None:
        self._seen = situation, actions
        super().__init__(None, 1)

    def observe(self) -> tuple[Situation, Sequence[Fact]]:
        return self._seen

    def advance(self, action: Any, rng: Random) -> tuple[float, bool, bool]:
        return 0.0, True, False


def _no_guide() -> Guide:
    raise InputError("a guide needs the world's own state, and cannot act on facts alone")


def _part[Part](
    values: dict[str, Any] | None, name: str, registry: Registry[Part]
) -> Component[Part] | None:
    return None if values is None else component(as_block(values, name), registry)


def _source(path: str | PathLike[str]) -> SourceFile:
    return SourceFile(name=str(path), text=read_text(Path(path)))
