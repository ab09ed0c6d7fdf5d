"""The domains of rddlrepository, by name. Its own index would write a file into its package."""

import runpy
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rrl.errors import InputError, did_you_mean
from rrl.settings import SourceFile


@cache
def folders() -> dict[str, Path]:
    spec = find_spec("rddlrepository")
    if spec is None or spec.origin is None:
        raise InputError("to name a domain, run: pip install 'relational-rl[rddl]'")
    found = {}
    for file in Path(spec.origin).parent.glob("archive/**/__init__.py"):
        if file.with_name("domain.rddl").is_file():
            info = runpy.run_path(str(file))["info"]
            found["_".join(filter(None, [info["name"], info["context"]]))] = file.parent
    return dict(sorted(found.items()))


def domain_file(name: str) -> SourceFile:
    if name not in folders():
        hint = did_you_mean(name, folders())
        raise InputError(f"{name} is neither a file nor a domain of rddlrepository; {hint}")
    return _file(name, folders()[name] / "domain.rddl")


def instance_numbers(domain: str) -> list[int]:
    files = folders()[domain].glob("instance*.rddl")
    return sorted(int(file.stem.removeprefix("instance")) for file in files)


def instance_file(domain: str, number: int) -> SourceFile:
    if domain not in folders():
        raise InputError(f"{domain} is a file, so its instances are files too, not numbers")
    if number not in (known := instance_numbers(domain)):
        raise InputError(f"{domain} has no instance {number}; it has {', '.join(map(str, known))}")
    return _file(f"instance {number}", folders()[domain] / f"instance{number}.rddl")


def _file(name: str, path: Path) -> SourceFile:
    """Some hold stray bytes in their comments."""
    return SourceFile(name=name, text=path.read_text("utf-8", errors="replace"))
