"""Which code and libraries a result comes from."""

import hashlib
import platform
from functools import cache
from importlib import metadata
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
_NO_BEARING_ON_RESULTS = ("__pycache__", "cli", "report", "starters")
_LEFTOVERS = ("~", ".swp", ".pyc", ".orig")


@cache
def code_digest() -> str:
    """A digest of the package's code and data files, the same on every system."""
    total = hashlib.sha256()
    files = {path.relative_to(_PACKAGE).parts: path for path in _PACKAGE.rglob("[!.]*")}
    for parts, path in sorted(files.items()):
        matters = set(parts).isdisjoint(_NO_BEARING_ON_RESULTS)
        if matters and path.is_file() and not path.name.endswith(_LEFTOVERS):
            total.update("/".join(parts).encode() + path.read_bytes().replace(b"\r\n", b"\n"))
    return total.hexdigest()[:16]


def versions() -> dict[str, str]:
    libraries = ("relational-rl", "numba", "numpy", "scipy")
    return {"python": platform.python_version()} | {
        name: metadata.version(name) for name in libraries
    }
