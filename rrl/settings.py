"""Building blocks for the settings that each task, regressor and agent declares beside itself."""

import glob
import hashlib
import re
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from rrl.errors import InputError

MAX_FILE_BYTES = 64 * 2**20
MAX_RANGE = 100_000


class Settings(BaseModel):
    """A block of a config. Unknown keys, NaN and infinity are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)

    @property
    def runs_code(self) -> bool:
        """Whether its part runs code that is not ours, which a model may do only on trust."""
        return False

    def without_effect(self) -> dict[str, str]:
        """The keys that its other values leave idle, each with what it would need."""
        return {}


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:16]


def read_text(path: Path) -> str:
    """The text of a user's file, whatever its line ends, less any byte-order mark."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except UnicodeDecodeError as error:
        raise InputError(
            f"{path} is not UTF-8 text (byte {error.start}); save it as such"
        ) from None
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    if len(text) > MAX_FILE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    return text


def config_folder(info: ValidationInfo) -> Path:
    """The folder that paths are relative to: the validation context's `folder`."""
    folder = (info.context or {}).get("folder", ".")
    if folder is None:
        raise InputError("a saved model holds the text of its files, and may not name others")
    return Path(folder)


def input_path(name: str | Path, info: ValidationInfo) -> Path:
    """Where a file that a config names lies. It may be written as on Windows."""
    return config_folder(info) / _with_slashes(str(name), config_folder(info))


def _with_slashes(name: str, folder: Path) -> str:
    return name if (folder / name).exists() else name.replace("\\", "/")


class SourceFile(Settings):
    """An input file, read when the config is, so that a resolved config holds all of its inputs."""

    name: str
    text: str = Field(repr=False)

    @model_validator(mode="before")
    @classmethod
    def _read(cls, value: Any, info: ValidationInfo) -> Any:
        if isinstance(value, str | Path):
            name = _with_slashes(str(value), config_folder(info))
            return {"name": name, "text": read_text(config_folder(info) / name)}
        return value


def source_files(*patterns_in_folder: str) -> BeforeValidator:
    """Lets a tuple of `SourceFile` be given as a file, a folder, a glob or a list of these."""

    def expand(value: Any, info: ValidationInfo) -> list[Any]:
        files: list[Any] = []
        for item in value if isinstance(value, list | tuple) else [value]:
            if not isinstance(item, str | Path) or input_path(item, info).is_file():
                files.append(item)
                continue
            folder = config_folder(info)
            pattern = _with_slashes(str(item), folder)
            patterns = [pattern]
            if (folder / pattern).is_dir():
                patterns = [str(Path(glob.escape(pattern), each)) for each in patterns_in_folder]
            matching = partial(glob.glob, root_dir=folder, recursive=True)
            found = sorted({name for each in patterns for name in matching(each)})
            if not found:
                raise InputError(f"no file matches {folder / patterns[0]}")
            files += found
        return files

    return BeforeValidator(expand)


def _expand_range(value: Any) -> Any:
    if isinstance(value, str) and (ends := re.fullmatch(r"\s*(\d+)\s*\.\.\s*(\d+)\s*", value)):
        low, high = int(ends[1]), int(ends[2])
        if not 0 <= high - low < MAX_RANGE:
            raise InputError(f"the range {value} must rise, by less than {MAX_RANGE}")
        return list(range(low, high + 1))
    if isinstance(value, str) and not value.strip().isdigit():
        raise InputError(f"{value!r} is not a number, a range such as 3..5 or a list")
    return value if isinstance(value, list | tuple | range) else [value]


Sizes = Annotated[
    tuple[Annotated[int, Field(ge=1)], ...], BeforeValidator(_expand_range), Field(min_length=1)
]
"""A number, a range such as `3..5`, or a list."""
