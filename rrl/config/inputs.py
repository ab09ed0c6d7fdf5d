"""Finds the files that a user's code depends on, by trying the code out."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import Any

from rrl.config.parts import Component
from rrl.environments.base import Environment, NoGuide
from rrl.errors import InputError
from rrl.user_code.code import codes_of
from rrl.user_code.reads import recording

Parts = Sequence[Component[Any]]

_EPISODES = 10
_STEPS = 10


def with_inputs[Built](parts: Parts, try_out: Callable[..., Built]) -> tuple[Parts, Built]:
    """The parts, with every file that their code read in `try_out(*parts)`, and what that gave.

    A relative path starts from the current folder or, if no file is there, from the code's own.
    """
    try:
        return _recorded(parts, try_out)
    except InputError as error:
        if not isinstance(error.__cause__, OSError):
            raise
    return _recorded(list(map(_at_home, parts)), try_out)


def _recorded[Built](parts: Parts, try_out: Callable[..., Built]) -> tuple[Parts, Built]:
    with recording() as reads:
        built = try_out(*parts)
    return [replace(part, settings=reads.pinned(part.settings)) for part in parts], built


def _at_home(part: Component[Any]) -> Component[Any]:
    codes = codes_of(part.settings).items()
    moved = {key: code.model_copy(update={"working_folder": "."}) for key, code in codes}
    return replace(part, settings=part.settings.model_copy(update=moved))


def tried_task(part: Component[Any]) -> Any:
    """Builds a task and, if it has code of the user's, calls on all of that a little."""
    task = part.build()
    if not (isinstance(task, Environment) and codes_of(part.settings)):
        return task
    guide = None
    with suppress(NoGuide):
        guide = task.guide()
    for seed in range(_EPISODES):
        play = task.begin(rng := Random(seed))
        while not play.over and len(play.episode.steps) < _STEPS:
            advice = guide and seed % 2 and guide.advise(play, rng)
            play.take(play.place_of(advice) if advice else rng.randrange(len(play.actions)), rng)
    return task
