"""Looks up a config's `type` in a table, importing only what is asked for."""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import Any

from rrl.errors import InputError, did_you_mean


def look_up(table: Mapping[str, str], name: str, kind: str) -> Any:
    if name.lower() not in table:
        raise InputError(f"there is no {kind} {name!r}; {did_you_mean(name.lower(), table)}")
    return resolve_name(table[name.lower()])
