"""A class or function that is passed to `rrl.run`, made fit to travel to workers and into models.

It may come from a notebook, or from a script that must not run again, so it is pickled by value.
"""

import base64
import pickle
import sys
from collections.abc import Iterator, Mapping, Set
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import cloudpickle

from rrl.errors import InputError
from rrl.registry import GIVEN_CLASS
from rrl.settings import digest_of
from rrl.user_code.reads import is_library

_originals: dict[str, Any] = {}  # unpickling would overwrite the methods of the class itself
_NO_BEHAVIOUR = ("__dict__", "__weakref__", "__doc__", "__module__", "__slotnames__", "_abc_impl")


class Given(str):
    """Stands for the object in a config, where a file's would be `file.py:Name`."""

    code: dict[str, str]

    @classmethod
    def of(cls, given: Any) -> Given:
        name = given.__name__ if given.__name__.isidentifier() else "function"
        fingerprint = digest_of("\n".join(_traits(given, {})))
        text = f"{fingerprint}\n{base64.b64encode(_by_value(given)).decode()}"
        _originals[text] = given
        named = cls(GIVEN_CLASS + name)
        named.code = {"name": f"{name}.pickle", "entry": name, "text": text}
        return named

    def __repr__(self) -> str:
        return f"{self} ({self.code['text'][:16]})"


def unpickled(text: str) -> Any:
    return _originals.get(text) or pickle.loads(base64.b64decode(text.partition("\n")[2]))


def _by_value(given: Any) -> bytes:
    """The modules beside the object's own go along, since a worker may not find them."""
    source = getattr(sys.modules.get(given.__module__), "__file__", None)
    folder = Path(source).absolute().parent if source else Path.cwd()
    beside = [
        module
        for name, module in sys.modules.copy().items()
        if _is_own(module) and module.__name__ == name
        if Path(vars(module)["__file__"]).absolute().is_relative_to(folder)
    ]
    for module in beside:
        cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(given))
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"{given.__name__} cannot be sent to a worker ({error}); "
            f"put it in a file, and name it as file.py:{given.__name__}"
        ) from None
    finally:
        for module in beside:
            cloudpickle.unregister_pickle_by_value(module)


def _is_own(module: Any) -> bool:
    file = vars(module).get("__file__") if isinstance(module, ModuleType) else None
    return isinstance(file, str) and not is_library(file)


def _traits(value: Any, seen: dict[int, Any]) -> Iterator[str]:
    """What the value does, in words that are the same in every process, as a pickle is not."""
    if value is None or isinstance(value, str | bytes | int | float):
        yield repr(value)
    elif isinstance(value, Set):
        yield from sorted("".join(_traits(item, dict(seen))) for item in value)
    elif id(value) not in seen:
        seen[id(value)] = value
        yield type(value).__name__
        for part in _parts(value):
            yield from _traits(part, seen)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, type | FunctionType):
        is_own = value.__module__ == "__main__" or _is_own(sys.modules.get(value.__module__))
        return [value.__qualname__, *(_definition(value) if is_own else ())]
    match value:
        case ModuleType():
            public = {name: it for name, it in vars(value).items() if not name.startswith("__")}
            return [value.__name__, public if _is_own(value) else None]
        case CodeType():
            return [value.co_code, *value.co_names, *value.co_consts]
        case Mapping():
            return [part for pair in value.items() for part in pair]
        case list() | tuple():
            return list(value)
        case staticmethod() | classmethod():
            return [value.__func__]
        case property():
            return [value.fget]
    try:
        reduced = value.__reduce_ex__(2)
    except TypeError, pickle.PicklingError:
        return []
    return [reduced] if isinstance(reduced, str) else list(reduced[:3])


def _definition(value: type | FunctionType) -> list[Any]:
    if isinstance(value, type):
        members = {name: it for name, it in vars(value).items() if name not in _NO_BEHAVIOUR}
        return [*value.__bases__, members]
    used = {name: value.__globals__.get(name) for name in _names(value.__code__)}
    enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
    return [value.__code__, value.__defaults__, value.__kwdefaults__, used, enclosed]


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)
