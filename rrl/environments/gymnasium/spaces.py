"""Observations as facts, and discrete actions as names."""

import itertools
import math
import re
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import Space, spaces

from rrl.errors import InputError
from rrl.logic.facts import pack_fact, predicate_word

MAX_ACTIONS = 10_000
MAX_LABELS = 150
MAX_NUMBERS = 1000  # in one array; more than this, or three axes, is taken for an image

Packer = Callable[[Any], bytes]

_ADVICE = "say what matters in it with `facts: file.py:function`, which gets (observation, env)"


def packer(space: Space[Any], name: str = "obs") -> Packer:
    """A unary fact for each dimension or field, such as `obs_2(0.03)` or `obs_direction(1)`."""
    match space:
        case spaces.Discrete():
            return lambda value: pack_fact((name, int(value)))
        case spaces.Text():
            return lambda text: pack_fact((name, text))
        case spaces.Tuple() | spaces.Dict():
            parts = [(key, packer(part, own)) for key, part, own in _fields(space, name)]
            return lambda value: b"".join([pack(value[key]) for key, pack in parts])
        case spaces.Box() | spaces.MultiBinary() | spaces.MultiDiscrete():
            shape = space.shape
            if len(shape) > 2 or math.prod(shape) > MAX_NUMBERS:
                raise InputError(f"the observation has an image, of shape {shape}; {_ADVICE}")
            return _array_packer(["_".join([name, *map(str, at)]) for at in np.ndindex(shape)])
    raise InputError(
        f"the observation has a {type(space).__name__}, which gives no facts; {_ADVICE}"
    )


def _fields(space: Any, name: str) -> list[tuple[Any, Space[Any], str]]:
    keyed = space.spaces.items() if isinstance(space, spaces.Dict) else enumerate(space.spaces)
    return [(key, part, f"{name}_{_word(key)}") for key, part in keyed]


def labels(space: Space[Any], name: str = "obs") -> dict[str, range]:
    """The values of each discrete field, since trial episodes may not reach them all."""
    match space:
        case spaces.Discrete() if space.n <= MAX_LABELS:
            return {name: _ranges(space)[0]}
        case spaces.Tuple() | spaces.Dict():
            parts = (labels(part, own) for _, part, own in _fields(space, name))
            return {own: values for part in parts for own, values in part.items()}
    return {}


def _array_packer(names: list[str]) -> Packer:
    """Packs as `pack` would, but keeps no numbers, which seldom come again, in its cache."""
    layout = struct.Struct("qd" * len(names))
    words: list[float] = [word for name in names for word in (predicate_word((name, 1)), 0)]

    def pack_array(array: Any) -> bytes:
        numbers = np.ravel(array).tolist()
        if not math.isfinite(sum(numbers)):
            raise InputError(f"facts hold finite numbers, but the observation is {array}")
        words[1::2] = [number if abs(number) > 1e-300 else 0 for number in numbers]
        return layout.pack(*words)

    return pack_array


def _word(key: object) -> str:
    return re.sub(r"\W", "_", str(key))


def actions_of(space: Space[Any]) -> dict[str, Any]:
    """Each action of a space, by the name that it has unless the config gives one."""
    ranges = _ranges(space)
    if math.prod(map(len, ranges)) > MAX_ACTIONS:
        raise InputError(f"{space} has more than the limit of {MAX_ACTIONS:,} actions")
    return {
        "_".join(["action", *map(str, values)]).replace("-", "minus"): _member(space, values)
        for values in itertools.product(*ranges)
    }


def _ranges(space: Space[Any]) -> list[range]:
    match space:
        case spaces.Discrete():
            return [range(int(space.start), int(space.start + space.n))]
        case spaces.MultiDiscrete():
            return list(map(range, space.start.flat, (space.start + space.nvec).flat, strict=True))
        case spaces.MultiBinary():
            return [range(2)] * math.prod(space.shape)
        case spaces.Tuple() if all(isinstance(part, spaces.Discrete) for part in space.spaces):
            return [each for part in space.spaces for each in _ranges(part)]
    kind = "continuous" if isinstance(space, spaces.Box) else "not discrete"
    raise InputError(
        f"its action space, {space}, is {kind}, and rrl chooses among discrete actions; "
        "wrap it in an environment that offers a few of them"
    )


def _member(space: Space[Any], values: tuple[int, ...]) -> Any:
    if isinstance(space, spaces.Discrete):
        return values[0]
    if isinstance(space, spaces.Tuple):
        return values
    return np.array(values, space.dtype).reshape(space.shape or ())
