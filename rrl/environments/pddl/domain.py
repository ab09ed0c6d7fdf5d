"""Reads a PDDL domain into action schemas and rules of our logic."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from plado import pddl

from rrl.environments.pddl.formulas import Scope, ordered, without_repeats
from rrl.environments.pddl.syntax import domain_tree
from rrl.environments.pddl.vocabulary import Vocabulary
from rrl.logic.terms import Predicate, Term, Var, show_predicate, variables
from rrl.settings import SourceFile

CONSTANT_COST = "#"  # `#(3)` stands where other costs name a function


class Effect(NamedTuple):
    kind: Literal["add", "delete", "cost"]
    atom: Term
    conditions: tuple[Term, ...]  # these also range the variables of a `forall`


class Schema(NamedTuple):
    action: Term
    precondition: Term
    effects: list[Effect]

    @property
    def parameters(self) -> list[Var]:
        return variables(self.action)


class Domain:
    def __init__(self, file: SourceFile) -> None:
        tree = domain_tree(file)
        self.name: str = tree.name
        self.file = file.name
        self.vocabulary = Vocabulary(tree, file.name)
        self.constant_declarations = tree.constants
        self._constants = self.vocabulary.objects(tree.constants, file.name)
        self.linked_atoms: list[list[Term]] = []  # by schema or rule, for inferring types
        self.derived: dict[Predicate, list[Term]] = {}
        for axiom in tree.derived_predicates:
            self._read_axiom(axiom)
        self.schemas: dict[str, Schema] = {}
        for action in tree.actions:
            self._read_action(action)
        effects = [effect for schema in self.schemas.values() for effect in schema.effects]
        self.fluents = {effect.atom.predicate for effect in effects if effect.kind != "cost"}

    @property
    def rules(self) -> str:
        """The derived predicates, as background rules."""
        return "".join(
            f":- table {show_predicate(predicate)}.\n" + "".join(f"{rule}.\n" for rule in rules)
            for predicate, rules in self.derived.items()
        )

    def _scope(self, part: str) -> Scope:
        scope = Scope(self.vocabulary, self._constants, self.file, part)
        self.linked_atoms.append(scope.atoms)
        return scope

    def _read_axiom(self, axiom: Any) -> None:
        declared = axiom.predicate
        scope, _, typing = self._scope(f"derived {declared.name}").declare(declared.parameters)
        head = scope.atom(pddl.Atom(declared.name, declared.parameters))
        body = ordered(scope.condition(axiom.condition) + typing)
        self.derived.setdefault(head.predicate, []).append(Term(":-", (head, body)))

    def _read_action(self, action: Any) -> None:
        scope, parameters, typing = self._scope(f"action {action.name}").declare(action.parameters)
        if action.name in self.schemas:
            raise scope.error("it is declared twice")
        head = Term(self.vocabulary.names.fresh(action.name, len(parameters)), parameters)
        scope.atoms.append(head)
        precondition = without_repeats(scope.condition(action.precondition) + typing, parameters)
        effects = list(self._effects(action.effect, scope, ()))
        self.schemas[action.name] = Schema(head, precondition, effects)

    def _effects(self, node: Any, scope: Scope, conditions: tuple[Term, ...]) -> Iterator[Effect]:
        if isinstance(node, pddl.ConjunctiveEffect):
            for part in node.effects:
                yield from self._effects(part, scope, conditions)
        elif isinstance(node, pddl.ConditionalEffect):
            conditions = (*scope.condition(node.condition), *conditions)
            yield from self._effects(node.effect, scope, conditions)
        elif isinstance(node, pddl.UniversalEffect):
            inner, _, typing = scope.declare(node.parameters)
            yield from self._effects(node.effect, inner, (*conditions, *typing))
        elif isinstance(node, pddl.AtomEffect | pddl.NegativeEffect):
            adds = isinstance(node, pddl.AtomEffect)
            atom = scope.atom(node if adds else node.atom)
            if atom.predicate in self.derived:
                raise scope.error(f"an effect cannot change the derived predicate {atom.name}")
            yield Effect("add" if adds else "delete", atom, conditions)
        elif isinstance(node, pddl.ProbabilisticEffect):
            raise scope.error("probabilistic effects are not supported")
        else:
            yield Effect("cost", _cost(node, scope), conditions)


def _cost(node: Any, scope: Scope) -> Term:
    if isinstance(node, pddl.IncreaseEffect) and scope.function(node.variable).name == "total-cost":
        if isinstance(node.expression, pddl.NumericConstant):
            return Term(CONSTANT_COST, (scope.number(node.expression),))
        if isinstance(node.expression, pddl.FunctionCall) and node.expression.name != "total-cost":
            return scope.function(node.expression)
    raise scope.error(
        "numeric fluents are not supported, except to add a number or function to total-cost",
        node.variable,
    )


@lru_cache(maxsize=16)
def read_domain(file: SourceFile) -> Domain:
    return Domain(file)
