"""Blocks of a config that remember where each key was written, so that errors can point there."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import FunctionType
from typing import Any

from pydantic import BaseModel, ValidationError

from rrl.errors import InputError, did_you_mean
from rrl.user_code.given import Given

MAX_DEPTH = 40
_TYPED_BLOCKS = ("environment", "data", "agent", "regressor")


class Block(dict[str, Any]):
    """A mapping with a place, such as `demo.yaml:7: regressor`, for itself and for each key."""

    def __init__(self, place: str) -> None:
        super().__init__()
        self.place = place
        self._places: dict[str, str] = {}

    def put(self, key: str, value: Any, place: str) -> None:
        self[key] = value
        self._places[key] = place

    def place_of(self, key: str) -> str:
        return self._places.get(key, self.place)

    def origin_of(self, key: str) -> str | None:
        """Where a key was written, if anywhere."""
        return self._places.get(key)

    def error(self, key: str, message: str) -> InputError:
        return InputError(f"{self.place_of(key)}: {message}")

    def section(self, key: str) -> Block:
        """The block under a key, which is empty if the key is absent."""
        value = self.get(key)
        if value is None:
            return Block(self._places.get(key, f"{self.place}: {key}"))
        if not isinstance(value, Block):
            raise self.error(key, f"should be a block of keys and values, not {_quote(value)}")
        return value

    def only(self, *keys: str) -> Block:
        chosen = Block(self.place)
        for key in self:
            if key in keys:
                chosen[key] = self[key]
        chosen._places = {key: place for key, place in self._places.items() if key in chosen}
        return chosen

    def without(self, *keys: str) -> Block:
        return self.only(*self.keys() - set(keys))


def as_block(mapping: Mapping[str, Any], source: str) -> Block:
    """A block for values that come from Python or JSON, and so have no lines."""

    def convert(value: Any, path: tuple[str, ...]) -> Any:
        if len(path) > MAX_DEPTH:
            raise InputError(f"{source}: nested deeper than the limit of {MAX_DEPTH}")
        if isinstance(value, list | tuple | range):
            return [convert(item, (*path, str(index))) for index, item in enumerate(value)]
        if isinstance(value, type | FunctionType):
            return Given.of(value)
        if not isinstance(value, Mapping):
            return str(value) if isinstance(value, Path) else value
        block = Block(f"{source}: {'.'.join(path)}" if path else source)
        for key, item in value.items():
            inner = (*path, str(key))
            block.put(str(key), convert(item, inner), f"{source}: {'.'.join(inner)}")
        return block

    converted: Block = convert(mapping, ())
    return converted


def plain(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    return [plain(item) for item in value] if isinstance(value, list) else value


def nested(block: Block) -> Block:
    """Spells out shorthand: `a.b: 1` is `a: {b: 1}`, and `regressor: tg` names a type."""
    whole = Block(block.place)
    for dotted, value in block.items():
        place = block.place_of(dotted)
        keys = dotted.split(".")
        if len(keys) > MAX_DEPTH:
            raise InputError(f"{place}: nested deeper than the limit of {MAX_DEPTH}")
        if dotted in _TYPED_BLOCKS and isinstance(value, str):
            keys.append("type")
        for key in reversed(keys):
            outer = Block(place)
            outer.put(key, value, place)
            value = outer
        whole = merged(whole, value)
    whole.place = block.place
    return whole


def merged(old: Block, changes: Block) -> Block:
    """`old` with the keys that `changes` names. A block that names a new type starts afresh."""
    types = {str(block["type"]).lower() for block in (old, changes) if "type" in block}
    if len(types) > 1:
        return changes.without()
    result = old.without()
    result.place = changes.place if changes else old.place
    for key, change in changes.items():
        before = old.get(key)
        if isinstance(change, Block) and isinstance(before, Block):
            change = merged(before, change)
        elif isinstance(change, Block) and isinstance(before, list):
            change = _merged_by_index(before, change)
        result.put(key, change, changes.place_of(key))
    return result


def _merged_by_index(items: list[Any], changes: Block) -> list[Any]:
    numbered = Block(changes.place)
    numbered.update((str(index), item) for index, item in enumerate(items))
    for key in changes:
        if key not in numbered:
            raise changes.error(key, f"this list has the items 0 to {len(items) - 1}, not {key}")
    return list(merged(numbered, changes).values())


@contextmanager
def blamed_on(place: str) -> Iterator[None]:
    """Puts a place before the message of any `InputError`."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from error


def refuse_unknown_keys(block: Block, known: Sequence[str]) -> None:
    for key in block:
        if key not in known:
            raise block.error(key, f"unknown key; {did_you_mean(key, known)}")


def validated[Model: BaseModel](
    model: type[Model], block: Block, folder: Path | None = None
) -> Model:
    """The block as settings, or an error about its first fault.

    Paths are relative to `folder`. Without one, no file is read.
    """
    try:
        settings = model.model_validate(plain(block), context={"folder": folder})
    except ValidationError as failure:
        # A misspelt key explains why another is missing.
        fault = min(failure.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        raise InputError(f"{_locate(block, fault['loc'])}: {_explain(fault, model)}") from None
    for key, given in block.items():
        if isinstance(given, bool) and type(getattr(settings, key, None)) in (int, float):
            raise block.error(key, f"should be a number, not {_quote(given)}")
    return settings


def _locate(block: Block, path: Sequence[str | int]) -> str:
    place = block.place
    value: Any = block
    for key in path:
        if isinstance(value, Block) and isinstance(key, str) and key in value:
            place, value = value.place_of(key), value[key]
        elif isinstance(value, list) and isinstance(key, int) and key < len(value):
            value = value[key]
    return place


def _explain(fault: Mapping[str, Any], model: type[BaseModel]) -> str:
    kind, path, given = fault["type"], fault["loc"], fault["input"]
    if kind == "extra_forbidden":
        hint = f"; {did_you_mean(path[0], model.model_fields)}" if len(path) == 1 else ""
        return f"unknown key{hint}"
    if kind == "missing":
        return f"needs the key {path[-1]}"
    if kind == "value_error":
        message = str(fault["ctx"]["error"])
        return message + "; write / in place of \\" * ("no file" in message and "\\" in message)
    if given == {}:
        return "has no value"
    wanted = fault["msg"].removeprefix("Input ").split(", unable")[0].split(", got")[0]
    return f"{wanted[0].lower()}{wanted[1:]}, not {_quote(given)}"


def _quote(value: Any) -> str:
    text = "null" if value is None else repr(value)
    return text.lower() if isinstance(value, bool) else text[:60] + "…" * (len(text) > 60)
