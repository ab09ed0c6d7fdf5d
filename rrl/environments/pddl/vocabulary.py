"""The types and predicates that a domain declares, and the names that they have in our logic."""

from collections.abc import Iterable, Iterator, Mapping

from rrl.environments.pddl.syntax import ROOT_TYPE, Form, Types, brief, typed_list
from rrl.errors import did_you_mean
from rrl.features.writer import Names

__all__ = ["COST", "REWARD", "ROOT_TYPE", "Lexicon"]

COST, REWARD = "total-cost", "reward"


class Lexicon:
    """Types become unary predicates. A name that is taken gets an underscore at its end."""

    def __init__(self, sections: Mapping[str, list[Form]]) -> None:
        self._parents: dict[str, list[str]] = {ROOT_TYPE: []}
        for section in sections[":types"]:
            for declared, parents in typed_list(section, 1):
                for name in (declared, *parents):
                    self._parents.setdefault(name, [ROOT_TYPE])
                self._parents[declared] += parents
        predicates = (part for section in sections[":predicates"] for part in section.parts())
        self.predicates = self._signatures(predicates)
        functions = self._signatures(_numeric_functions(sections[":functions"]))
        self.functions = {COST: (), REWARD: ()} | functions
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

    def _signatures(self, declarations: Iterable[Form]) -> dict[str, tuple[Types, ...]]:
        signatures: dict[str, tuple[Types, ...]] = {}
        for declared in declarations:
            name = declared.name_at(0, "a predicate or function")
            types = tuple(types for _, types in self.parameters(declared, 1))
            if signatures.setdefault(name, types) != types:
                raise declared.error(f"{name} is declared twice")
        return signatures

    def parameters(self, form: Form, skip: int = 0) -> list[tuple[str, Types]]:
        parameters = self._typed(form, skip)
        for name, _ in parameters:
            if name[0] != "?" or name == "?":
                raise form.error(f"a parameter is written ?name or ?name - type, not {brief(name)}")
        return parameters

    def objects(self, sections: Iterable[Form]) -> dict[str, list[str]]:
        """All the types of each object, its own first."""
        objects: dict[str, list[str]] = {}
        for section in sections:
            for declared, own in self._typed(section, 1):
                if not (declared[0].isalnum() or declared[0] in "_@"):
                    raise section.error(f"{brief(declared)!r} cannot be the name of an object")
                types, pending = objects.setdefault(declared, []), list(own)
                for name in pending:
                    if name not in types:
                        types.append(name)
                        pending += self._parents[name]
        return objects

    def _typed(self, form: Form, skip: int) -> list[tuple[str, Types]]:
        typed = typed_list(form, skip)
        for name in (name for _, types in typed for name in types):
            if name not in self._parents:
                hint = did_you_mean(name, self._parents)
                raise form.error(f"the type {brief(name)} is not declared; {hint}")
        return typed


def _numeric_functions(sections: Iterable[Form]) -> Iterator[Form]:
    for section in sections:
        for item in section[1:]:
            if isinstance(item, Form):
                yield item
            elif item.lstrip("-") not in ("", "number", "int", "integer", "float"):
                raise section.unsupported(f"functions whose values are objects ({brief(item)})")
