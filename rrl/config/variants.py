"""Spells a config out: each of its variants, at each point of its sweep, and its seeds."""

import itertools
import json
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rrl.config.defaults import keys_of_others, learns, takes_regressor
from rrl.config.located import Block, as_block, merged, nested, refuse_unknown_keys
from rrl.config.resolved import LENGTH_KEYS, RUN_KEYS
from rrl.config.yaml_text import read_assignments
from rrl.errors import InputError

MAX_VARIANTS = 10_000
MAX_RUNS = 100_000
_DESIGN_KEYS = ("name", "seeds", "variants", "sweep")

type Changes = Mapping[str, Any] | Iterable[str]
"""`{"regressor.min_samples": 50}`, or `["regressor.min_samples=50"]` as for `--set`."""


class Draft(NamedTuple):
    """The config of one variant, as it was written."""

    label: str  # empty where there are no variants and no sweep
    family: str  # its key under `variants`, if any
    sweep: dict[str, str]  # its point of the grid, as text
    config: Block


class Expansion(NamedTuple):
    name: str
    seeds: list[int]
    drafts: list[Draft]


def read_changes(changes: Changes) -> Block:
    is_mapping = isinstance(changes, Mapping)
    return nested(as_block(changes, "changes") if is_mapping else read_assignments(changes))  # type: ignore[arg-type]


def expand(document: Block, overrides: Block, default_name: str) -> Expansion:
    """`overrides` have the last word, over variants and sweeps too."""
    for block in (document, overrides):
        refuse_unknown_keys(block, [*_DESIGN_KEYS, *RUN_KEYS])
    place = document.place
    document = merged(document, overrides.only(*_DESIGN_KEYS))
    document.place = place
    overrides = overrides.without(*_DESIGN_KEYS)
    name = _label(str(document.get("name", default_name)), document.place_of("name"))
    seeds = _seeds(document)
    families = document.section("variants")
    axes = _axes(document.section("sweep"), overrides)
    _refuse_oversize(document, len(families or [""]) * math.prod(map(len, axes.values())), seeds)

    common, drafts = _changed(Block(""), document.without(*_DESIGN_KEYS)), []
    for family in families or [""]:
        own = nested(families.section(family))
        variant = _changed(_without_other_agent(common, own), own)
        _refuse_shadowed(variant, own)
        for point in _points(_applying(axes, variant.section("agent"))):
            sweep, config = _describe(point), variant
            label = ", ".join(filter(None, [family, *map("=".join, sweep.items())]))
            for layer in (nested(point), overrides):
                _refuse_loss_of_schedule(config, layer)
                config = _changed(config, layer)
                _refuse_shadowed(config, layer)
            _refuse_lost_axis(config, point)
            config.place = place
            if label:
                _label(label, families.place_of(family))
            drafts.append(Draft(label, family, sweep, config))
    _refuse_twins(drafts, document)
    return Expansion(name, seeds, drafts)


def _changed(config: Block, changes: Block) -> Block:
    """Lays changes over a config, and drops what they make pointless."""
    refuse_unknown_keys(changes, RUN_KEYS)
    agent, earlier = changes.section("agent"), config.section("agent")
    if not takes_regressor(agent):
        if earlier and "type" not in earlier:
            config = config.without()
            config["agent"] = earlier.without(*keys_of_others(config, agent))
        config = config.without("regressor")
    if lengths := [key for key in LENGTH_KEYS if changes.get(key) is not None]:
        config = config.without(*set(LENGTH_KEYS) - set(lengths))
    config = merged(config, changes)
    return config.without(*(key for key, value in config.items() if value is None))


def _without_other_agent(common: Block, variant: Block) -> Block:
    """A variant that names a regressor means an agent that takes one."""
    names_one = "type" in variant.section("regressor")
    return common.without(*["agent"] * (names_one and not takes_regressor(common.section("agent"))))


def _applying(axes: Block, agent: Block) -> Block:
    """A baseline beside a sweep over a learner's settings is still one variant."""
    idle = ["regressor"] * (not takes_regressor(agent))
    idle += ["agent", "guidance", "start_from"] * (not learns(agent))
    return axes.without(*(key for key in axes if key.split(".")[0] in idle))


def _refuse_shadowed(config: Block, changes: Block) -> None:
    """A key of the task that every stage sets for itself would be changed in name only."""
    stages = config.get("schedule")
    if not (isinstance(stages, list) and stages) or isinstance(changes.get("schedule"), list):
        return
    for task in changes.only("environment", "data"):
        for key in changes.section(task):
            dotted = f"{task}.{key}"
            if all(isinstance(stage, Block) and _names(nested(stage), dotted) for stage in stages):
                raise changes[task].error(
                    key,
                    f"every stage of the schedule sets its own {key}; change a stage's, "
                    f"as in schedule.{len(stages) - 1}.{dotted}",
                )


def _refuse_lost_axis(config: Block, point: Block) -> None:
    for dotted, value in point.items():
        if value is not None and not dotted.startswith("schedule.") and not _names(config, dotted):
            raise point.error(dotted, "a later change removes this key, so it would not be swept")


def _refuse_loss_of_schedule(config: Block, changes: Block) -> None:
    """Whoever shortens a transfer run with `--set episodes=100` does not mean to drop a task."""
    for unit in changes.only("episodes", "examples"):
        if "schedule" in config and "schedule" not in changes:
            raise changes.error(
                unit,
                f"the schedule gives the length; change a stage's, as in schedule.0.{unit}, "
                "or drop the stages with schedule=null",
            )


def _label(text: str, place: str) -> str:
    if not text.strip() or any(unicodedata.category(char) in ("Cc", "Cs") for char in text):
        raise InputError(f"{place}: a name must be one line of text")
    return text


def _seeds(document: Block) -> list[int]:
    given = document.get("seeds", 1)
    if isinstance(given, str) and re.fullmatch("[0-9]{1,9}", given):  # quoted, as any number may be
        given = int(given)
    if type(given) is int and 1 <= given <= MAX_RUNS:
        return list(range(given))
    if not (isinstance(given, list) and given and all(type(s) is int and s >= 0 for s in given)):
        wanted = f"a count from 1 to {MAX_RUNS:,}, or a list of whole numbers such as [3, 4, 5]"
        raise document.error("seeds", f"should be {wanted}")
    if len(set(given)) < len(given):
        raise document.error("seeds", "lists a seed twice, which would count one run as two")
    return sorted(given)


def _axes(sweep: Block, overrides: Block, prefix: str = "") -> Block:
    """The values of each dotted key of a sweep. A key that is overridden is not swept."""
    axes = Block(sweep.place)
    for key, values in sweep.items():
        if isinstance(values, Block) and values:
            inner = _axes(values, overrides, f"{prefix}{key}.")
            for dotted in inner:
                axes.put(dotted, inner[dotted], inner.place_of(dotted))
        elif not (isinstance(values, list) and values):
            raise sweep.error(key, "should be a list of values, such as [25, 50, 100]")
        elif not _names(overrides, prefix + key):
            axes.put(prefix + key, values, sweep.place_of(key))
    return axes


def _names(block: Any, dotted: str) -> bool:
    key, _, rest = dotted.partition(".")
    return isinstance(block, Block) and key in block and (not rest or _names(block[key], rest))


def _points(axes: Block) -> list[Block]:
    points = []
    for values in itertools.product(*axes.values()):
        point = axes.without()
        point.update(zip(axes, values, strict=True))
        points.append(point)
    return points


def _describe(point: Block) -> dict[str, str]:
    """Each key by its last part, where that is enough to tell it from the others."""
    endings = Counter(key.split(".")[-1] for key in point)
    described = {}
    for key, value in point.items():
        ending = key.split(".")[-1]
        text = value if isinstance(value, str) else json.dumps(value, default=str)
        described[ending if endings[ending] == 1 else key] = text.replace('"', "")
    return described


def _refuse_oversize(document: Block, variants: int, seeds: list[int]) -> None:
    if variants > MAX_VARIANTS:
        raise document.error("sweep", f"makes more than the limit of {MAX_VARIANTS:,} variants")
    if variants * len(seeds) > MAX_RUNS:
        raise document.error("seeds", f"makes more than the limit of {MAX_RUNS:,} runs")


def _refuse_twins(drafts: list[Draft], document: Block) -> None:
    """Labels name folders, and some file systems ignore letter case and the form of accents."""
    seen = set()
    for draft in drafts:
        folded = unicodedata.normalize("NFC", draft.label).casefold()
        if folded in seen:
            message = f"two variants are labelled {draft.label}, letter case aside; change one"
            raise document.error("sweep" if draft.sweep else "variants", message)
        seen.add(folded)
