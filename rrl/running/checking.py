"""Tries a design out, for the faults that reading a config cannot find."""

from dataclasses import replace

from rrl.config.design import Design
from rrl.config.resolved import Briefing, RunConfig, Tasks
from rrl.config.starting import briefing_from
from rrl.errors import InputError
from rrl.running.model import Model
from rrl.running.run import execute
from rrl.storage.models import model_from_text

_SHORT_STAGE = 10  # episodes or examples
_SHORT_TEST = 3


def exercise(design: Design) -> None:
    """Raises an `InputError` for a bias that cannot run, or a user's code that misbehaves."""
    tasks, tried = Tasks(), set[object]()
    for variant in design.variants:
        config = variant.config
        first = tasks.get(config.stages[0].task)
        if id(first) not in tried:
            tried.add(id(first))
            first.bias().check()
        key = variant.family, config.learning.name
        if (config.codes() or config.start_from) and key not in tried:
            tried.add(key)
            _short_run(config, design.seeds[0])


def _short_run(config: RunConfig, seed: int) -> None:
    """Trains and tests a little, and then tests the saved model."""
    stages = tuple(stage._replace(length=_SHORT_STAGE) for stage in config.stages)
    tests = config.evaluation
    tests = tests._replace(every=_SHORT_STAGE, size=tests.size and _SHORT_TEST)
    outcome = execute(replace(config, stages=stages, evaluation=tests), seed)
    model = Model(model_from_text(outcome.model), trust_code=True)
    if any(part.settings.runs_code for part in config.learning.parts().values()):
        model.show()
        model.evaluate()


def bias_in_force(design: Design) -> str:
    """As the text of a file that a config can name."""
    tasks, labels = Tasks(), dict[str, str]()
    for variant in design.variants:
        briefing = Briefing.of(tasks.get(variant.config.stages[0].task))
        for text in list(variant.config.start_from.values())[:1]:
            briefing = briefing_from(model_from_text(text), briefing)
        labels.setdefault(briefing.bias.text, variant.label)
    if len(labels) > 1:
        one, other, *_ = labels.values()
        raise InputError(
            f"the variants {one} and {other} differ in bias; choose one with --variant"
        )
    return next(iter(labels))
