"""The one door through which a task, a regressor or an agent of a config is found and checked."""

import inspect
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from rrl.config.located import Block, blamed_on, validated
from rrl.registry import Registry, names_code


@dataclass(frozen=True)
class Component[Part]:
    """A task, regressor or agent that has yet to be built."""

    cls: type[Part]
    settings: Any  # an instance of `cls.Settings`
    given: Block = field(compare=False, repr=False)  # the keys that were set, and where

    def build(self, **offers: Any) -> Part:
        """Passes on the settings, and those offers that the constructor asks for by name."""
        constructor: Any = self.cls
        wanted = {name: offer for name, offer in offers.items() if needs(constructor, name)}
        part: Part = constructor(self.settings, **wanted)
        return part

    def to_json(self) -> dict[str, Any]:
        values: dict[str, Any] = self.settings.model_dump(mode="json")
        return values


@cache
def needs(cls: type, offer: str) -> bool:
    """A part declares what it needs by the names of its constructor's parameters."""
    return offer in inspect.signature(cls).parameters


def class_of[Part](block: Block, registry: Registry[Part]) -> type[Part]:
    name = block.get("type")
    if not isinstance(name, str):
        raise block.error("type", f"needs a type, such as `type: {next(iter(registry))}`")
    with blamed_on(block.place_of("type")):
        return registry.find(name)


def component[Part](
    block: Block, registry: Registry[Part], folder: Path | None = None
) -> Component[Part]:
    """Paths are relative to `folder`. Without one, no file is read."""
    cls: Any = class_of(block, registry)
    spelt = block.without()
    spelt["type"] = block["type"] if names_code(block["type"]) else block["type"].lower()
    return Component(cls, validated(cls.Settings, spelt, folder), block)
