"""`start_from`: the saved models from which runs go on learning."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from rrl.config.located import Block, as_block, blamed_on, merged
from rrl.config.resolved import REINFORCEMENT, Briefing, Kind
from rrl.errors import InputError
from rrl.logic.bias import Bias
from rrl.registry import family_of, names_code
from rrl.storage.models import SavedModel, find_models, model_from_text, read_model_text
from rrl.user_code.learner import PICKLED


class Start(NamedTuple):
    texts: dict[int | None, str]  # for each seed, or under None for all
    sample: SavedModel  # one of them


def read_start(config: Block, folder: Path, label: str, seeds: Sequence[int]) -> Start:
    given = config["start_from"]
    if not isinstance(given, str):
        raise config.error("start_from", "should be the path of a model, or of a result folder")
    with blamed_on(config.place_of("start_from")):
        paths = find_models(folder / given.replace("\\", "/"), label)
        if None not in paths and (missing := sorted(set(seeds) - paths.keys())):
            raise InputError(f"{given} has no model of seed {missing[0]}; choose other seeds")
        texts = {seed: read_model_text(path) for seed, path in paths.items()}
        seed, path = next(iter(paths.items()))
        return Start(texts, model_from_text(texts[seed], path))


def with_learner_of(model: SavedModel, config: Block, kind: Kind, trust_code: bool) -> Block:
    """The config, with the model's learner under whatever it says of its own."""
    if (model.agent is not None) != (kind == REINFORCEMENT):
        raise config.error("start_from", f"that model did not learn from `{kind.task}`")
    config = config.without()
    for key, values in {"agent": model.agent, "regressor": model.regressor}.items():
        if values is None:
            continue
        saved, given = as_block({key: values}, "start_from").section(key), config.section(key)
        name = str(saved.get("type"))
        if _name(str(given.get("type", name))) != _name(name):
            raise given.error("type", f"the model to start from has the {key} {name}")
        runs_its_code = "type" not in given or f"'{PICKLED}'" in str(model.learned)[:100]
        if names_code(name) and runs_its_code and not trust_code:
            raise config.error(
                "start_from",
                "that model holds Python code; if you trust it, add --trust-code "
                "(in Python, trust_code=True)",
            )
        saved = saved.without("type", "source_file") if "type" in given else saved
        config.put(key, merged(saved, given), given.place)
    return config


def _name(type_name: str) -> tuple[str, str]:
    return family_of(type_name), type_name.lower().rpartition(":")[2]


def briefing_from(model: SavedModel, briefing: Briefing) -> Briefing:
    """A model keeps the bias that it learned with."""
    if model.classes != briefing.classes:
        theirs, ours = (", ".join(each.classes) or "numbers" for each in (model, briefing))
        raise InputError(f"the model to start from tells {theirs}, but this data has {ours}")
    return briefing._replace(bias=Bias(model.bias, "the model's bias"))
