"""Notices the files that a user's code opens, through Python's audit events (PEP 578)."""

import os
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from rrl.errors import InputError
from rrl.settings import Settings
from rrl.user_code.code import Code, InputFile, codes_of, file_digest, relative

_LIBRARIES = [Path(sysconfig.get_path("stdlib")), Path(__file__).parents[1]]
_SYSTEM = [Path(folder) for folder in ("/proc", "/sys", "/dev", "/etc", "/usr/share", "/usr/lib")]
_CODE = (".py", ".pyc", ".nbi", ".nbc")  # the importer tells of modules itself
_EVENTS = frozenset(("open", "os.listdir", "os.scandir", "sqlite3.connect"))


@lru_cache(maxsize=10_000)
def is_library(file: str) -> bool:
    """Whether a file is of Python, an installed package or the system, and so not the user's."""
    path = Path(file)
    is_installed = not {"site-packages", "dist-packages"}.isdisjoint(path.parts)
    return (
        is_installed
        or file.startswith("<frozen")
        or any(map(path.is_relative_to, _LIBRARIES + _SYSTEM))
    )


class Reads:
    """The files that one piece of code has used, in the folder where it runs."""

    def __init__(self, code: Code, home: Path, is_copy: bool) -> None:
        self.code, self.home, self._is_copy = code, home, is_copy
        self._read: set[Path] = set()
        self._written: set[Path] = set()
        self._listed: set[Path] = set()
        self._working_folder = code.working_folder
        for recording in _recordings:
            recording.append(self)
        _listen()

    def add(self, file: Path) -> None:
        self._read.add(file)

    def notice(self, event: str, name: str, flags: int) -> None:
        file = Path(os.path.normpath(Path(name).absolute()))
        if file.suffix in _CODE or is_library(str(file)):
            return
        if flags & (os.O_WRONLY | os.O_RDWR):
            self._written.add(file)
        elif event in ("os.listdir", "os.scandir"):
            self._listed.add(file)
        elif file not in self._read and file.is_file():
            self._read.add(file)
            self._refuse_if_changed(file)
            if self._working_folder is None and not Path(name).is_absolute():
                self._working_folder = relative(Path.cwd(), self.home)

    def _refuse_if_changed(self, file: Path) -> None:
        """Code that names a file by its full path does not get the copy that came with it."""
        digests = [each.digest for each in self.code.inputs if Path(each.path).name == file.name]
        if self._is_copy and digests and file_digest(file) not in digests:
            raise InputError(f"{file} has changed since the config was read")

    def new_inputs(self) -> list[InputFile]:
        """Where the code reads from a folder that it lists, all such files there count."""
        kinds = {(file.parent, file.suffix) for file in self._read}
        listed = (file for folder in self._listed for file in folder.glob("[!.]*"))
        files = self._read | {file for file in listed if (file.parent, file.suffix) in kinds}
        known = {self.code.file_name, *(each.path for each in self.code.inputs)}
        return [
            InputFile.of(file, self.home)
            for file in sorted(files - self._written)
            if file.is_file() and relative(file, self.home) not in known
        ]

    def added_to(self, code: Code) -> Code:
        inputs = {each.path: each for each in (*code.inputs, *self.new_inputs())}
        changes = {
            "inputs": tuple(inputs[path] for path in sorted(inputs)),
            "working_folder": code.working_folder or self._working_folder,
        }
        return code.model_copy(update=changes)


class Recording(list[Reads]):
    """The reads of all code that was loaded while it was open."""

    def pinned[Pinned: Settings](self, settings: Pinned) -> Pinned:
        """The settings, with the files that their code has read so far."""
        codes = codes_of(settings)
        for key, code in list(codes.items()):
            for reads in self:
                if reads.code == code:
                    codes[key] = reads.added_to(codes[key])
        return settings.model_copy(update=codes)

    def late_inputs(self) -> dict[str, str]:
        """The digest of each file that was read though its code's settings do not hold it.

        One outside the code's folder goes by its full path, since the code may run among copies.
        """
        late = ((reads.home, each) for reads in self for each in reads.new_inputs())
        return {
            os.path.normpath(home / each.path) if ".." in each.path else each.path: each.digest
            for home, each in late
        }


_recordings: list[Recording] = []
running: list[Reads] = []
"""Of the code that is being called, innermost last."""


@contextmanager
def recording() -> Iterator[Recording]:
    _recordings.append(Recording())
    try:
        yield _recordings[-1]
    finally:
        _recordings.pop()


def has_late_inputs() -> bool:
    return any(each.late_inputs() for each in _recordings)


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _EVENTS and running and not isinstance(arguments[0], int) and not _in_an_import():
        flags = arguments[2] if event == "open" else 0
        running[-1].notice(event, os.fsdecode(arguments[0] or "."), flags)


def _in_an_import() -> bool:
    """What a library reads as it is first imported is its own affair."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        if frame.f_code.co_name == "_find_and_load":
            return True
        if frame.f_code.co_qualname in ("Project.call", "Project.exec_module"):
            break
    return False
