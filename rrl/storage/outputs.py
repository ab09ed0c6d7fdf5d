"""No command overwrites or removes a file unless that is its own earlier output."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from rrl.errors import InputError
from rrl.storage import layout


def mark_of(path: Path) -> str:
    """For a picture's metadata. It holds for one name only, so a renamed copy is the user's."""
    return f"rrl output {hashlib.sha256(path.name.encode()).hexdigest()[:12]}"


def is_our_picture(path: Path) -> bool:
    data = path.read_bytes()
    if mark_of(path).encode() in data:
        return True
    # Format 1 left no mark, so its figures are known by their place, their name and their maker.
    curves = path.parent.parent / layout.CURVES
    if path.parent.name != layout.PLOTS or not curves.is_file() or b"Matplotlib" not in data:
        return False
    with curves.open(encoding="utf-8-sig") as file:
        is_measure = path.stem.split("-")[0] in file.readline().strip().split(",")
    is_whole_name = set(path.stem.split("-")[1:]) <= {"aligned", *map(str, range(2, 100))}
    return is_measure and is_whole_name and layout.read_manifest(curves.parent).format == 1


def refuse_to_overwrite(path: Path, is_ours: Callable[[Path], bool] = is_our_picture) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder; name a file")
    if path.is_file() and path.stat().st_size and not is_ours(path):
        raise InputError(f"that would overwrite {path}, which this command did not write")


def check_destination(path: Path, is_ours: Callable[[Path], bool] = is_our_picture) -> None:
    if path.is_dir() or not path.parent.is_dir():
        raise InputError(f"name a file in a folder that exists, not {path}")
    refuse_to_overwrite(path, is_ours)


OVER = "over-"
_OVER_HEADING = "table,variant,"


def is_our_table(path: Path) -> bool:
    """Whether it is what `rrl evaluate --over` writes."""
    return path.name.startswith(OVER) and path.read_bytes().startswith(_OVER_HEADING.encode())


def is_our_trace(path: Path) -> bool:
    with path.open("rb") as file, suppress(ValueError, TypeError, RecursionError):
        first = json.loads(file.readline())
        return isinstance(first, dict) and {"start", "actions", "return"} <= first.keys()
    return False


def remove_plots(folder: Path) -> None:
    for path in (folder / layout.PLOTS).glob("*.*"):
        if path.is_file() and (is_our_table(path) or is_our_picture(path)):
            path.unlink()
