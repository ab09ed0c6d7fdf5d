"""Keeps two different experiments from filling one folder at the same time.

Each process holds a locked file there. The lock ends with the process, so a kill leaves no claim.
"""

import random
import sys
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from rrl.errors import InputError

_PREFIX = ".running-"
_TRIES = 5


@contextmanager
def claim(folder: Path, experiment: str) -> Iterator[None]:
    """Processes with the same `experiment`, such as shards, may share the folder."""
    for _ in range(_TRIES):
        path = folder / f"{_PREFIX}{experiment}-{uuid.uuid4().hex[:8]}"
        try:
            with path.open("wb") as file:
                _lock(file)
                others = [it for it in folder.glob(f"{_PREFIX}*") if it != path and _is_held(it)]
                if path.exists() and all(experiment in other.name for other in others):
                    yield
                    return
        finally:
            path.unlink(missing_ok=True)
        time.sleep(random.SystemRandom().random() / 5)  # two that came at once must not both yield
    raise InputError(f"another experiment is running in {folder}; choose another folder with -o")


def _is_held(path: Path) -> bool:
    """Removes a claim that is not. On Windows, an open file cannot be removed."""
    try:
        with path.open("r+b") as file:
            if not _lock(file):
                return True
        path.unlink()
    except PermissionError:
        return True
    except FileNotFoundError:
        pass
    return False


def _lock(file: IO[bytes]) -> bool:
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):  # a file system without locks is left to the checks on each record
            try:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                return False
    return True
