"""Runs a user's Python file, so that an error in it is shown at the user's own line."""

import hashlib
import inspect
import linecache
import sys
import traceback
from collections.abc import Callable, Mapping
from functools import lru_cache
from types import ModuleType
from typing import Any

from rrl.errors import InputError, did_you_mean
from rrl.settings import SourceFile

MAX_FRAMES_SHOWN = 8


class UserCodeError(InputError):
    """The user's code raised an exception. The message shows the lines that led to it."""


def call(file: SourceFile, function: Callable[..., Any], *arguments: Any, **named: Any) -> Any:
    try:
        return function(*arguments, **named)
    except (Exception, SystemExit) as error:
        raise UserCodeError(_explain(error, file)) from error


def _explain(error: BaseException, file: SourceFile) -> str:
    lines = file.text.split("\n")
    places = [
        (frame.f_code.co_name, number)
        for frame, number in traceback.walk_tb(error.__traceback__)
        if frame.f_code.co_filename == file.name
    ]
    problem = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == file.name:
        places.append(("<module>", error.lineno or 1))
        problem = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, ImportError):
        problem += " (an environment is one file, which can import installed packages only)"
    shown = [
        f"{file.name}, line {number}, in {name}\n    {''.join(lines[number - 1 : number]).strip()}"
        for name, number in places[-MAX_FRAMES_SHOWN:]
    ]
    return "\n".join([*shown, problem]) if shown else f"{file.name}: {problem}"


@lru_cache(maxsize=16)
def _module(file: SourceFile) -> ModuleType:
    module = ModuleType(f"rrl_environment_{hashlib.sha256(file.text.encode()).hexdigest()[:16]}")
    module.__file__ = file.name
    sys.modules[module.__name__] = module  # dataclasses look their module up
    linecache.cache[file.name] = (len(file.text), None, file.text.splitlines(True), file.name)
    exec(compile(file.text, file.name, "exec"), vars(module))
    return module


def build(file: SourceFile, class_name: str, arguments: Mapping[str, Any]) -> Any:
    """An instance of one of the file's classes."""
    module = call(file, _module, file)
    classes = {name: value for name, value in vars(module).items() if isinstance(value, type)}
    if class_name not in classes:
        own = [name for name, value in classes.items() if value.__module__ == module.__name__]
        hint = did_you_mean(class_name, own) if own else "it defines none"
        raise InputError(f"{file.name} has no class {class_name}; {hint}")
    _check_arguments(classes[class_name], arguments)
    return call(file, classes[class_name], **arguments)


def _check_arguments(cls: type, arguments: Mapping[str, Any]) -> None:
    try:
        signature = inspect.signature(cls)
        signature.bind(**arguments)
    except ValueError:  # it inherits a built-in type's constructor, which has no signature
        pass
    except TypeError as error:
        for name in arguments:
            if name not in signature.parameters:
                known = signature.parameters
                hint = did_you_mean(name, known) if known else "it takes none"
                raise InputError(f"{cls.__name__} has no argument {name}; {hint}") from None
        raise InputError(f"{cls.__name__} is {error}; give it in the environment block") from None
