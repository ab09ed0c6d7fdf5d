"""A user's code as a setting: its source, and every other file that it depends on."""

import base64
import hashlib
import os
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any, Literal

from pydantic import ConfigDict, Field, ValidationInfo, model_validator

from rrl.errors import InputError
from rrl.registry import GIVEN_CLASS
from rrl.settings import MAX_FILE_BYTES, Settings, digest_of, input_path, read_text


def file_digest(path: Path) -> str | None:
    """None if there is no such file."""
    if not path.is_file():
        return None
    status = path.stat()
    return _hashed(path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=4096)
def _hashed(path: Path, *_stamp: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


class InputFile(Settings):
    """A module that the code imports, or a file that it reads."""

    path: str  # from the code's own folder
    digest: str
    encoding: Literal["utf-8", "base64"] | None = None  # none if only its digest is kept
    content: str = Field("", repr=False)

    @classmethod
    def of(cls, file: Path, home: Path) -> InputFile:
        known = {"path": relative(file, home), "digest": file_digest(file) or ""}
        # A hidden file may hold a password, which must not travel with a model.
        is_hidden = any(p.startswith(".") and p != ".." for p in PurePath(known["path"]).parts)
        if is_hidden or file.stat().st_size > MAX_FILE_BYTES:
            return cls.model_validate(known)
        data = file.read_bytes()
        try:
            return cls(**known, encoding="utf-8", content=data.decode())
        except UnicodeDecodeError:
            return cls(**known, encoding="base64", content=base64.b64encode(data).decode())

    @property
    def data(self) -> bytes:
        return self.content.encode() if self.encoding == "utf-8" else base64.b64decode(self.content)


def relative(path: Path, start: Path) -> str:
    same_drive = path.absolute().anchor == start.absolute().anchor
    return PurePath(os.path.relpath(path, start) if same_drive else path).as_posix()


class Code(Settings):
    """A class or a function, written in a config as `path/to/file.py:name`."""

    name: str  # of the file
    entry: str
    text: str = Field(repr=False)
    home: str = "."  # where the file was found
    working_folder: str | None = None  # from `home`; none if it opens no file by a relative path
    inputs: tuple[InputFile, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, str):
            value = getattr(value, "code", None) or _named(value)
        if isinstance(value, dict) and "text" not in value:
            path = input_path(str(value.get("name")), info)
            return value | {"text": read_text(path), "home": str(path.parent)}
        return value

    @property
    def file_name(self) -> str:
        return PurePath(self.name.replace("\\", "/")).name

    @property
    def is_pickled(self) -> bool:
        """The text of an object that came from Python is a fingerprint and then a pickle."""
        return self.name.endswith(".pickle")

    def summary(self) -> list[str]:
        """What results depend on, which is not where the files lie."""
        own = digest_of(self.text.partition("\n")[0] if self.is_pickled else self.text)
        others = sorted(f"{PurePath(it.path).name} (sha256 {it.digest})" for it in self.inputs)
        return [f"{self.entry} of {self.file_name} (sha256 {own})", *others]

    def files(self) -> dict[str, bytes]:
        """Its files, by their paths from `home`."""
        carried = {each.path: each.data for each in self.inputs if each.encoding}
        return carried | {self.file_name: self.text.encode()}

    def nested_home(self) -> PurePath:
        """Where to put `home` in an empty folder, so that no path leads out of that."""
        paths = [*self.files(), self.working_folder or "."]
        return PurePath(*["_"] * max(PurePath(path).parts.count("..") for path in paths))


def _named(text: str) -> dict[str, str]:
    path, _, entry = text.rpartition(":")
    if not (path and entry.isidentifier()) or text.startswith(GIVEN_CLASS):
        raise InputError(f"write it as path/to/file.py:Name, not {text}")
    return {"name": path, "entry": entry}


def codes_of(settings: Settings) -> dict[str, Code]:
    return {key: value for key, value in settings if isinstance(value, Code)}


class ClassSettings(Settings):
    """Of a user's class. Any other key is an argument of its constructor."""

    model_config = ConfigDict(extra="allow")

    type: str
    source_file: Code  # read from `type`

    @model_validator(mode="before")
    @classmethod
    def _find_source(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        named = value.get("type")
        source = value.get("source_file", named)
        if isinstance(source, Mapping):
            source = {"entry": str(named).rpartition(":")[2], **source}
        return value | {"type": str(named), "source_file": source}

    @property
    def runs_code(self) -> bool:
        return bool(codes_of(self))
