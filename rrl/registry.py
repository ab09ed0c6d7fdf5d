"""Tables from a config's `type` to a class, which import only what is asked for."""

from collections.abc import Iterator, Mapping
from pkgutil import resolve_name

from rrl.errors import InputError, did_you_mean

OWN_CLASS = "path/to/file.py:class"
"""The key under which a table has its adapter for a user's class."""

OWN_FAMILY = "python"

GIVEN_CLASS = "class:"
"""How the type of a class begins that was passed from Python, and has no file."""


def names_code(type_name: str) -> bool:
    """Whether a type is a user's `file.py:Class`, and not one of ours."""
    return ".py" in type_name or type_name.startswith(GIVEN_CLASS)


def family_of(type_name: str) -> str:
    """The type in its usual spelling. All users' classes are of the family `python`."""
    return OWN_FAMILY if names_code(type_name) else type_name.lower()


class Registry[Part]:
    """The parts of one kind, each as `module:Class`."""

    def __init__(self, kind: str, table: Mapping[str, str]) -> None:
        self._kind, self._table = kind, table

    def __iter__(self) -> Iterator[str]:
        """The names of the built-in parts."""
        return (name for name in self._table if name != OWN_CLASS)

    def find(self, name: str) -> type[Part]:
        key = OWN_CLASS if names_code(name) else name.lower()
        if key not in self._table:
            hint = did_you_mean(name.lower(), self._table)
            raise InputError(f"there is no {self._kind} {name!r}; {hint}")
        found: type[Part] = resolve_name(self._table[key])
        return found
