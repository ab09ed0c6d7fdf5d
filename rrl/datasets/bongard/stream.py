"""The stream of the TgR paper's section 4.1."""

from importlib.resources import files
from random import Random
from typing import Any, ClassVar

from pydantic import Field, field_validator

from rrl.datasets.base import Labelled, Stream
from rrl.errors import InputError, did_you_mean
from rrl.logic.bias import Bias
from rrl.logic.engine import Engine
from rrl.logic.facts import Fact, Situation, pack
from rrl.logic.parser import parse_term
from rrl.logic.rules import Rules
from rrl.logic.terms import COMPARISONS, Term, Var, show_predicate, write
from rrl.task import TaskSettings

MOST_OF_A_SHAPE = 4
NESTING = 0.6  # the chance that an object lies inside an earlier one
PREDICATES = ("circle", 1), ("triangle", 1), ("in", 2)
_NAMES = [f"o{number + 1}" for number in range(2 * MOST_OF_A_SHAPE)]


class BongardSettings(TaskSettings):
    concept: str = "triangle(X), in(X,Y), circle(Y)"
    noise: float = Field(0.0, ge=0, le=0.5)  # the share of training labels that are flipped

    @field_validator("concept")
    @classmethod
    def _about_scenes(cls, concept: str) -> str:
        goal = parse_term(concept)
        _check(goal)
        Engine(Rules([])).compile(goal, where="the concept")
        return str(goal)


def _check(goal: Any) -> None:
    """A misspelt name or a constant would silently make every scene negative."""
    if not isinstance(goal, Term):
        raise InputError(f"{write(goal)} is not a literal, such as circle(X)")
    if goal.name in (",", ";", "\\+", "not"):
        for part in goal.args:
            _check(part)
    elif goal.name not in COMPARISONS and goal.predicate not in PREDICATES:
        name, known = show_predicate(goal.predicate), map(show_predicate, PREDICATES)
        raise InputError(f"scenes have no {name}; {did_you_mean(name, known)}")
    elif not all(isinstance(arg, Var) for arg in goal.args):
        raise InputError(f"the arguments of {goal} must be variables, which start with a capital")


class Bongard(Stream):
    Settings: ClassVar[type[TaskSettings]] = BongardSettings
    score_name = "Accuracy"
    predicates = PREDICATES
    classes = ("positive", "negative")

    def __init__(self, settings: BongardSettings) -> None:
        super().__init__(settings)
        self._engine = Engine(Rules([]))
        self._concept = [self._engine.compile(parse_term(settings.concept))]

    def default_bias(self) -> Bias:
        return Bias(files(__package__).joinpath("bias.pl").read_text("utf-8"), "Bongard bias")

    def training_examples(self, count: int, rng: Random) -> list[Labelled]:
        return [self._example(rng, self.settings.noise) for _ in range(count)]

    def test_examples(self, count: int, rng: Random) -> list[Labelled]:
        return [self._example(rng, 0) for _ in range(count)]

    def _example(self, rng: Random, noise: float) -> Labelled:
        facts = pack(scene(rng))
        fits = bool(self._engine.answers(self._concept, facts)[0])
        return Labelled(Situation(facts), self.classes[fits == (rng.random() < noise)])


def scene(rng: Random) -> list[Fact]:
    circles, triangles = divmod(rng.randrange((MOST_OF_A_SHAPE + 1) ** 2), MOST_OF_A_SHAPE + 1)
    facts: list[Fact] = []
    for place, name in enumerate(_NAMES[: circles + triangles]):
        if rng.random() * (circles + triangles) < circles:
            circles -= 1
            facts.append(("circle", name))
        else:
            triangles -= 1
            facts.append(("triangle", name))
        if place and rng.random() < NESTING:
            facts.append(("in", name, _NAMES[int(rng.random() * place)]))
    return facts
