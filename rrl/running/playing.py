"""One episode of a saved model, told step by step and drawn."""

import io
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from rrl.agents.episodes import follow
from rrl.config.variants import Changes
from rrl.environments.base import Play, Step
from rrl.errors import InputError
from rrl.logic.facts import Situation, fact_texts, unpack
from rrl.running.model import Model
from rrl.storage.layout import write_atomically
from rrl.storage.outputs import check_destination, mark_of

_MOST_FACTS_SHOWN = 40
_MOST_FRAMES = 1000
_FRAME_MS, _FILM_MS, _END_MS = 600, 12_000, 2000  # a long episode is shown faster


def narrate(
    model: Model, changes: Changes, seed: int | None, picture: Path | None
) -> Iterator[str]:
    """The lines of the story. The animation is written at its end."""
    if picture:
        if picture.suffix.lower() != ".gif":
            raise InputError(f"the picture is an animated GIF, so name it {picture.stem}.gif")
        check_destination(picture)
    world, rng = model.environment(changes), model.random_for(seed)
    play = next(iter(world.begin_tests(1, rng)))
    frames = [world.picture(play)] if picture else []
    if picture and frames[0] is None:
        raise InputError(f"{world.settings.type} cannot be drawn; leave out --picture")
    yield f"Start: {_listed(_facts(play.situation))}"
    told = 0
    for _ in follow(model.agent, [play], rng):
        for step in play.episode.steps[told:]:
            told += 1
            yield from _step(model, told, step, _now(play))
            if picture and told < _MOST_FRAMES:
                frames.append(world.picture(play))
    ending = "Terminated" if play.episode.terminated else "Stopped"
    measures = ", ".join(f"{name} {it:.4g}" for name, it in world.measures(play.episode).items())
    yield f"\n{ending} after {told} step{'s' * (told != 1)}: {measures}"
    if picture:
        write_atomically(picture, _animation(frames, mark_of(picture)))


def _step(model: Model, number: int, step: Step, after: Situation) -> Iterator[str]:
    yield f"\n{number}. {unpack(step.action)[0]}, reward {step.reward:.4g}"
    with suppress(InputError):  # a guide or a user's agent gives no reasons
        explanation = model.explain_example(step.situation.only(step.action))
        yield textwrap.indent(str(explanation), "   ")
    old, new = _facts(step.situation), _facts(after)
    for sign, facts in (("+", new - old), ("-", old - new)):
        if facts:
            yield f"   {sign} {_listed(facts)}"


def _now(play: Play) -> Situation:
    """No learner looks at a final state, so a user's class may have no facts for one."""
    if play.episode.terminated:
        with suppress(InputError):
            return play.observe()[0]
    return play.situation


def _facts(situation: Situation) -> set[str]:
    return set(fact_texts(situation))


def _listed(facts: set[str]) -> str:
    more = len(facts) - _MOST_FACTS_SHOWN
    return ", ".join(sorted(facts)[:_MOST_FACTS_SHOWN]) + f" and {more:,} more" * (more > 0)


def _animation(frames: list[Any], mark: str) -> bytes:
    from PIL import Image

    first, *rest = (it if isinstance(it, Image.Image) else Image.fromarray(it) for it in frames)
    durations = [max(20, min(_FRAME_MS, _FILM_MS // len(frames)))] * len(rest) + [_END_MS]
    file = io.BytesIO()
    first.save(
        file, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, comment=mark
    )
    return file.getvalue()
