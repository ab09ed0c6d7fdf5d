"""A user's object or function, whose faults are explained at the user's own line."""

import copy
import inspect
import numbers
import weakref
from annotationlib import Format
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from rrl.errors import InputError, did_you_mean
from rrl.user_code.code import ClassSettings, Code
from rrl.user_code.project import Project

Methods = Mapping[str, tuple[str, ...]]
"""The parameters of each method."""

_LARGEST = 1e300


class Loaded:
    """What a `Code` names. Each has its own modules, so no run leaves a trace in another's."""

    def __init__(self, code: Code, kind: str = "function") -> None:
        self.project, self.name = Project(code), code.entry
        weakref.finalize(self, self.project.close)
        self.call = self.project.call
        fits = inspect.isclass if kind == "class" else callable
        found = {name: it for name, it in self.project.names().items() if fits(it)}
        if code.entry not in found:
            own = [name for name, it in found.items() if self.defines(it)]
            hint = did_you_mean(code.entry, own) if own else "it defines none"
            raise InputError(f"{code.name} has no {kind} {code.entry}; {hint}")
        self.entry: Any = found[code.entry]

    def defines(self, value: Any) -> bool:
        return str(getattr(value, "__module__", "")).split(".")[0] == self.project.package

    def fault(self, method: str, problem: str) -> InputError:
        """Points to a method of the class or, without one, to the function."""
        code = getattr(
            getattr(self.entry, method, None) if method else self.entry, "__code__", None
        )
        place = (
            f"{code.co_filename}, line {code.co_firstlineno}" if code else self.project.code.name
        )
        return InputError(f"{place}: {self.name}{'.' * bool(method)}{method} {problem}")

    def number(self, method: str, what: str, value: Any) -> float:
        number = value.item() if isinstance(value, np.generic) else value
        is_number = type(number) in (float, int) or isinstance(number, numbers.Real)
        if not (is_number and -_LARGEST < number < _LARGEST):
            raise self.fault(method, f"gave the {what} {value!r:.200}, not a finite number")
        return float(number)


class Instance(Loaded):
    """An object of a user's class.

    `offers` go to those parameters of its constructor that have their names and no value.
    """

    def __init__(
        self, settings: ClassSettings, required: Methods, optional: Methods, **offers: Any
    ) -> None:
        super().__init__(settings.source_file, "class")
        arguments = self._arguments(copy.deepcopy(settings.model_extra or {}), offers)
        self.offers_taken = arguments.keys() - (settings.model_extra or {}).keys()
        self.object: Any = self.call(partial(self.entry, **arguments))
        for method, parameters in {**required, **optional}.items():
            if method in required or self.has(method):
                self._check_method(method, parameters)
        self._note_input_files()

    def attribute(self, name: str, default: Any = None) -> Any:
        return self.call(getattr, self.object, name, default)

    def has(self, method: str) -> bool:
        return callable(self.attribute(method))

    def _arguments(self, given: dict[str, Any], offers: dict[str, Any]) -> dict[str, Any]:
        try:
            signature = _signature(self.entry)
        except ValueError:  # it inherits a built-in type's constructor, which has no signature
            return given
        known = signature.parameters
        for name in offers.keys() & known.keys():
            if known[name].default in (inspect.Parameter.empty, None, ""):
                given.setdefault(name, offers[name])
        try:
            signature.bind(**given)
        except TypeError as error:
            for name in given:
                if name not in known:
                    hint = did_you_mean(name, known) if known else "it takes none"
                    raise InputError(f"{self.name} has no argument {name}; {hint}") from None
            raise InputError(f"{self.name} is {error}; give it beside the type") from None
        return given

    def _check_method(self, method: str, parameters: tuple[str, ...]) -> None:
        try:
            _signature(self.attribute(method)).bind(*parameters)
        except TypeError, ValueError:
            wanted = f"{method}({', '.join(('self', *parameters))})"
            if self.has(method):
                raise self.fault(
                    method, f"has other parameters; it needs the method {wanted}"
                ) from None
            raise InputError(f"{self.name} needs the method {wanted}") from None

    def _note_input_files(self) -> None:
        patterns = self.attribute("input_files", ())
        for pattern in [patterns] if isinstance(patterns, str) else patterns:
            found = [] if Path(pattern).is_absolute() else sorted(self.project.home.glob(pattern))
            if not found:
                raise self.fault("input_files", f"names {pattern}, but no such file is beside it")
            for file in found:
                self.project.reads.add(file)


def _signature(function: Any) -> inspect.Signature:
    """A user's annotations may name what is imported only for a type checker."""
    return inspect.signature(function, annotation_format=Format.STRING)
