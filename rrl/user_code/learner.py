"""What a user's regressor and a user's agent have in common: showing, sizing and saving."""

import base64
import importlib
import io
import json
import numbers
import pickle
from collections.abc import Sized
from functools import reduce
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from rrl.errors import InputError
from rrl.learner import Format, Learner, ModelSize
from rrl.logic.bias import Bias
from rrl.user_code.code import ClassSettings
from rrl.user_code.instance import Instance, Methods

_OPTIONAL = {"save": (), "load": ("saved",), "show": (), "size": (), "announce": ()}
PICKLED = "pickled"


class OwnLearner(Learner):
    own: Instance

    def _load(self, settings: ClassSettings, required: Methods, bias: Bias) -> None:
        self.own = Instance(settings, required, _OPTIONAL, bias=bias.text)
        self.needs_bias = "bias" in self.own.offers_taken

    def size(self) -> ModelSize:
        if not self.own.has("size"):
            return ModelSize()
        size = self.own.call(self.own.object.size)
        if isinstance(size, ModelSize):  # of a built-in regressor that it wraps
            return size
        if isinstance(size, Sized) or not (isinstance(size, numbers.Integral) and int(size) >= 0):
            raise self.own.fault("size", f"must return a whole number, not {size!r:.200}")
        return ModelSize(stored_examples=int(size))

    def show(self, format: Format = "text") -> str:
        if not self.own.has("show"):
            return f"{self.own.name} has no method show()."
        if format != "text":
            raise InputError(f"{self.own.name} shows itself only as text")
        text = self.own.call(self.own.object.show)
        if not isinstance(text, str):
            raise self.own.fault("show", f"must return text, not {text!r:.200}")
        return text

    def announce(self) -> None:
        if self.own.has("announce"):
            self.own.call(self.own.object.announce)

    def to_json(self) -> dict[str, Any]:
        own = self.own
        if own.has("save") != own.has("load"):
            raise own.fault("save" if own.has("save") else "load", "needs both save and load")
        if not own.has("save"):
            return {PICKLED: _pickled(own)}
        saved = own.call(own.object.save)
        try:
            return {"saved": json.loads(json.dumps(saved, allow_nan=False))}
        except (TypeError, ValueError) as error:
            raise own.fault("save", f"must return JSON values: {error}") from None

    def restore(self, saved: Any) -> None:
        own = self.own
        match saved:
            case {"saved": values} if own.has("load"):
                own.call(own.object.load, values)
            case {"pickled": str(text)}:
                state = own.call(_Unpickler(io.BytesIO(base64.b64decode(text)), own).load)
                for name, value in state.items():
                    object.__setattr__(own.object, name, value)
            case _:
                raise InputError(f"{own.name} has no method load for what was saved")


def _pickled(own: Instance) -> str:
    """The attributes of an object that does not say how to save itself."""
    state = object.__getstate__(own.object) or {}
    if isinstance(state, tuple):  # its dictionary and its slots
        state = (state[0] or {}) | state[1]
    file = io.BytesIO()
    try:
        _Pickler(file, own).dump(state)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(
            f"{own.name} cannot be saved ({error}); give it the methods save() and load(saved)"
        ) from None
    return base64.b64encode(file.getvalue()).decode()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Refers to what the user's files define by name, so that it is found in a new copy of them."""

    def __init__(self, file: io.BytesIO, own: Instance) -> None:
        super().__init__(file)
        self._own = own

    def persistent_id(self, value: Any) -> Any:
        if value is self._own.object:
            return ()
        if not isinstance(value, type | FunctionType | ModuleType):
            return None
        is_module = isinstance(value, ModuleType)
        module, name = (value.__name__, "") if is_module else (value.__module__, value.__qualname__)
        package, _, rest = str(module).partition(".")
        return (rest, name) if package == self._own.project.package and "<" not in name else None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Learner):  # a built-in regressor holds words of this process only
            inner: Any = value
            parts = type(inner), inner.bias.text, inner.settings.model_dump(), inner.to_json()
            return _regressor, parts
        return super().reducer_override(value)


def _regressor(cls: Any, bias: str, settings: dict[str, Any], saved: Any) -> Any:
    regressor = cls(bias, **settings)
    regressor.restore(saved)
    return regressor


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, own: Instance) -> None:
        super().__init__(file)
        self._own = own

    def persistent_load(self, reference: tuple[str, ...]) -> Any:
        if not reference:
            return self._own.object
        module = importlib.import_module(f"{self._own.project.package}.{reference[0]}")
        return reduce(getattr, filter(None, reference[1].split(".")), module)
