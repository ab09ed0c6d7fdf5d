"""Tries a design out, for the faults that reading a config cannot find."""

from dataclasses import replace

from rrl.config.design import Design
from rrl.config.resolved import RunConfig
from rrl.config.tasks import Tasks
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
        bias, _ = tasks.bias(config.stages[0].task)
        if bias.text not in tried:
            tried.add(bias.text)
            bias.check()
        learners = config.learning.parts().values()
        is_special = config.start_from or any(part.settings.runs_code for part in learners)
        # Built-in learners use an environment alike, but for its distance.
        key = (
            (variant.family, config.learning.name)
            if is_special
            else (bias.text, config.learning.needs_metric)
        )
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
        start = next(iter(variant.config.start_from.values()), None)
        first = variant.config.stages[0].task
        text = model_from_text(start).bias if start else tasks.bias(first)[0].text
        labels.setdefault(text, variant.label)
    if len(labels) > 1:
        one, other, *_ = labels.values()
        raise InputError(
            f"the variants {one} and {other} differ in bias; choose one with --variant"
        )
    return next(iter(labels))
