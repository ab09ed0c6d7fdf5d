"""The types and predicates that a domain declares, and the names that they have in our logic."""

from collections.abc import Iterable
from typing import Any

from rrl.environments.pddl.syntax import EITHER
from rrl.errors import InputError, did_you_mean
from rrl.features.derived_bias import Names

ROOT_TYPE = "object"


class Vocabulary:
    """Types become unary predicates. A name that is taken gets an underscore at its end."""

    def __init__(self, tree: Any, file: str) -> None:
        self._parents: dict[str, list[str]] = {ROOT_TYPE: []}
        for declared in tree.types:
            parents = declared.parent_type_name.split(EITHER)
            for name in (declared.name, *parents):
                self._parents.setdefault(name, [ROOT_TYPE])
            self._parents[declared.name] += parents
        self.predicates = self._signatures(tree.predicates, file)
        self.functions = {"total-cost": ()} | self._signatures(tree.functions, file)
        self.names = Names()
        self.symbols = {
            name: self.names.fresh(name, len(types)) for name, types in self.predicates.items()
        }
        self.stated = [(self.symbols[name], len(types)) for name, types in self.predicates.items()]
        self.type_symbols = {name: self.names.fresh(name, 1) for name in self._parents}
        self.goal_symbols = {
            (symbol, arity, holds): self.names.fresh(prefix + symbol, arity)
            for symbol, arity in self.stated
            for holds, prefix in ((True, "goal_"), (False, "goal_not_"))
        }

    def _signatures(self, declarations: Iterable[Any], file: str) -> dict[str, tuple[str, ...]]:
        signatures: dict[str, tuple[str, ...]] = {}
        for declared in declarations:
            types = tuple(parameter.type_name for parameter in declared.parameters)
            for name in types:
                self.alternatives(name, f"{file}, {declared.name}")
            if signatures.setdefault(str(declared.name), types) != types:
                raise InputError(f"{file}: {declared.name} is declared twice")
        return signatures

    def alternatives(self, type_name: str, where: str) -> list[str]:
        """The type itself, or the members of an `either`."""
        members = type_name.split(EITHER)
        for member in members:
            if member not in self._parents:
                hint = did_you_mean(member, self._parents)
                raise InputError(f"{where}: the type {member} is not declared; {hint}")
        return members

    def objects(self, declarations: Iterable[Any], where: str) -> dict[str, list[str]]:
        """All the types of each object, its own first."""
        objects: dict[str, list[str]] = {}
        for declared in declarations:
            types = objects.setdefault(declared.name, [])
            pending = self.alternatives(declared.type_name, where)
            for name in pending:
                if name not in types:
                    types.append(name)
                    pending += self._parents[name]
        return objects
