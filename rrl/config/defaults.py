"""What a config leaves out: its learner, and the values of `defaults.yaml`."""

import itertools
from functools import cache
from importlib.resources import files

from rrl.agents import AGENTS
from rrl.agents.baselines import Baseline
from rrl.config.located import Block, merged
from rrl.config.parts import class_of, needs
from rrl.config.resolved import REINFORCEMENT, Kind
from rrl.config.yaml_text import read_document
from rrl.registry import OWN_FAMILY, family_of

DEFAULTS = "defaults.yaml"
_LEARNER_KEYS = ("agent", "regressor")


def with_defaults(config: Block, kind: Kind, task_type: str) -> Block:
    """The user's values, laid over those that suit this learner on this type of task."""
    config = _with_learner(config, kind)
    learners = [family_of(str(config[key]["type"])) for key in _LEARNER_KEYS if key in config]
    if learners[0] == OWN_FAMILY and kind == REINFORCEMENT:
        learners = []  # a user's agent has no keys of ours
    suited = Block(DEFAULTS)
    for learner, task in itertools.product(["any", *learners], ["any", family_of(task_type)]):
        suited = merged(suited, _table().section(learner).section(kind.task).section(task))
    for key in ["evaluation", *config.only(*_LEARNER_KEYS, "guidance")]:
        given = config.section(key)
        block = merged(suited.section(key), given)
        block.place = given.place
        config.put(key, block, given.place)
    return config


@cache
def _table() -> Block:
    text = files(__package__).joinpath(DEFAULTS).read_text("utf-8")
    return read_document(text, DEFAULTS)


def takes_regressor(agent: Block) -> bool:
    return "type" not in agent or needs(class_of(agent, AGENTS), "regressor")


def learns(agent: Block) -> bool:
    return "type" not in agent or not issubclass(class_of(agent, AGENTS), Baseline)


def _with_learner(config: Block, kind: Kind) -> Block:
    config = config.without()
    if kind != REINFORCEMENT:
        _name_type(config, "regressor", "tgr")
        return config
    if "type" not in config.section("agent"):
        _name_type(config, "agent", _implied_agent(config))
    if takes_regressor(config["agent"]):
        _name_type(config, "regressor", "trendi")
    elif "regressor" in config:
        name = config["agent"]["type"]
        raise config.error("regressor", f"the {name} agent takes no regressor; remove this")
    return config


def _implied_agent(config: Block) -> str:
    """The agent of a config that names none: the first of those that fit it best."""

    def fit(name: str) -> tuple[bool, int]:
        cls = AGENTS.find(name)
        known = config.section("agent").keys() & cls.Settings.model_fields.keys()
        return "regressor" in config and needs(cls, "regressor"), len(known)

    return max(AGENTS, key=fit)


def keys_of_others(config: Block, agent: Block) -> set[str]:
    """The keys of the agent that a config implies, which the agent named in its place lacks."""
    implied, named = AGENTS.find(_implied_agent(config)), class_of(agent, AGENTS)
    return implied.Settings.model_fields.keys() - named.Settings.model_fields.keys()


def _name_type(config: Block, key: str, name: str) -> None:
    block = config.section(key).without()
    if "type" not in block:
        block.put("type", name, "default")
    config.put(key, block, block.place)
