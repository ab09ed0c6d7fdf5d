"""Runs a user's file with its neighbours, apart from any other code that has the same names."""

import builtins
import contextlib
import importlib.util
import itertools
import linecache
import shutil
import sys
import tempfile
import traceback
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from rrl.errors import InputError
from rrl.settings import read_text
from rrl.user_code import reads
from rrl.user_code.code import Code, file_digest, relative
from rrl.user_code.given import unpickled

MAX_FRAMES_SHOWN = 8

_numbers = itertools.count()


class UserCodeError(InputError):
    """The user's code raised an exception. The message shows the lines that led to it."""


class Project(MetaPathFinder, Loader):
    """The code's folder, as a package of its own.

    It runs where it was found if its inputs are still there as they were, and else among copies.
    """

    def __init__(self, code: Code) -> None:
        self.code, self.package = code, f"rrl_user_{next(_numbers)}"
        self.home, self._copy = Path(code.home).resolve(), ""
        if any(file_digest(self.home / each.path) != each.digest for each in code.inputs):
            self._unpack()
        self.reads = reads.Reads(code, self.home, is_copy=bool(self._copy))
        folder = code.working_folder and (self.home / code.working_folder).resolve()
        self._move_to = folder if folder and folder != Path.cwd() else None
        self._main = f"{self.package}.{Path(code.file_name).stem.replace('.', '_')}"
        self._texts: dict[str, str] = {}
        sys.meta_path.insert(0, self)

    def _unpack(self) -> None:
        self._copy = tempfile.mkdtemp(prefix="rrl-")
        self.home = Path(self._copy, self.code.nested_home()).resolve()
        for folder in (self.home, self.home / (self.code.working_folder or ".")):
            folder.mkdir(parents=True, exist_ok=True)
        for path, data in self.code.files().items():
            if not Path(path).is_absolute():
                (self.home / path).parent.mkdir(parents=True, exist_ok=True)
                (self.home / path).write_bytes(data)

    def close(self) -> None:
        sys.meta_path = [finder for finder in sys.meta_path if finder is not self]
        for name in [name for name in list(sys.modules) if name.split(".")[0] == self.package]:
            del sys.modules[name]
        if self._copy:
            shutil.rmtree(self._copy, ignore_errors=True)

    def names(self) -> dict[str, Any]:
        """What the file defines."""
        if self.code.is_pickled:
            return {self.code.entry: self.call(unpickled, self.code.text)}
        return dict(vars(self.call(importlib.import_module, self._main)))

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        reads.running.append(self.reads)
        try:
            if self._move_to is None:
                return function(*arguments)
            with contextlib.chdir(self._move_to):
                return function(*arguments)
        except (Exception, SystemExit) as error:
            raise UserCodeError(self._explain(error)) from error
        finally:
            reads.running.pop()

    def _explain(self, error: BaseException) -> str:
        places = [
            (frame.f_code.co_filename, number, frame.f_code.co_name)
            for frame, number in traceback.walk_tb(error.__traceback__)
            if not reads.is_library(frame.f_code.co_filename)
        ]
        problem = f"{type(error).__name__}: {error}".replace(f"{self.package}.", "")
        if isinstance(error, SyntaxError) and error.filename in self._texts:
            places.append((error.filename, error.lineno or 1, "<module>"))
            problem = f"{type(error).__name__}: {error.msg}"
        elif isinstance(error, FileNotFoundError) and self._copy:
            problem += (
                " (it runs here among copies of the files that it read when it was tried out; "
                "to bring others along, list them in the class's `input_files`)"
            )
        shown = [
            f"{file}, line {number}, in {name}\n    {self._line(file, number).strip()}"
            for file, number, name in places[-MAX_FRAMES_SHOWN:]
        ]
        return "\n".join([*shown, problem]) if shown else f"{self.code.name}: {problem}"

    def _line(self, file: str, number: int) -> str:
        if file not in self._texts:
            return linecache.getline(file, number)
        return "".join(self._texts[file].split("\n")[number - 1 : number])

    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, *parts = fullname.split(".")
        if package != self.package:
            return None
        if fullname == self._main:
            return ModuleSpec(fullname, self, origin=str(self.home / self.code.file_name))
        folder = self.home.joinpath(*parts)
        for file in (folder / "__init__.py", Path(f"{folder}.py")) if parts else ():
            if file.is_file():
                is_package = file.parent == folder
                return ModuleSpec(fullname, self, origin=str(file), is_package=is_package)
        return ModuleSpec(fullname, self, is_package=True) if folder.is_dir() or not parts else None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__
        if (origin := module.__spec__.origin) is None:
            return  # a plain folder
        name, text = self.code.name, self.code.text
        if module.__name__ != self._main:
            self.reads.add(Path(origin))
            name = str(Path(name).parent / relative(Path(origin), self.home))
            text = read_text(Path(origin))
        self._texts[name] = text
        linecache.cache[name] = (len(text), None, text.splitlines(True), name)
        own = {"__file__": origin, "__builtins__": vars(builtins) | {"__import__": self._import}}
        vars(module).update(own)
        exec(compile(text, name, "exec"), vars(module))

    def _import(
        self, name: str, scope: Any = None, local: Any = None, wanted: Any = (), level: int = 0
    ) -> ModuleType:
        if not level and self._is_neighbour(name.partition(".")[0]):
            scope, level = {"__package__": self.package}, 1
        module = builtins.__import__(name, scope, local, wanted, level)
        file = vars(module).get("__file__")
        if file and not level and not reads.is_library(file):
            self.reads.add(Path(file))  # from elsewhere on the path, and no less an input
        return module

    def _is_neighbour(self, name: str) -> bool:
        if name in sys.stdlib_module_names or name == "rrl":
            return False
        folder, is_itself = self.home / name, f"{name}.py" == self.code.file_name
        if is_itself or (folder.is_dir() and not (folder / "__init__.py").is_file()):
            return not _is_installed(name)  # which neither of these would hide from Python
        return folder.is_dir() or Path(f"{folder}.py").is_file()


def _is_installed(name: str) -> bool:
    spec = importlib.util.find_spec(name)
    places = [spec.origin or "", *(spec.submodule_search_locations or ())] if spec else []
    return any(map(reads.is_library, places))
