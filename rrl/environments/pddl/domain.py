"""Reads a PDDL domain into action schemas and rules of our logic."""

import itertools
import math
from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from rrl.environments.pddl.formulas import NUMERIC_FLUENTS, FormulaReader, ordered
from rrl.environments.pddl.syntax import Definition, Form, action_parts, brief, definitions, number
from rrl.environments.pddl.vocabulary import COST, REWARD, Lexicon
from rrl.errors import InputError
from rrl.logic.terms import Predicate, Term, Var, show_predicate, variables
from rrl.settings import SourceFile

_SECTIONS = ":requirements :types :constants :predicates :functions :derived :action"
_ROUNDING = Fraction(1, 10_000)  # by which probabilities written as decimals may pass 1


class Chance(NamedTuple):
    """One outcome of a `probabilistic` effect, taken when a uniform draw falls in its range."""

    draw: Term  # names the effect and the enclosing variables: each of their values draws anew
    low: float
    high: float


class Context(NamedTuple):
    """What encloses an effect."""

    conditions: tuple[Term, ...] = ()  # these also range the variables
    variables: tuple[Var, ...] = ()  # of each `forall`
    chances: tuple[Chance, ...] = ()


class Effect(NamedTuple):
    kind: Literal["add", "delete", "cost", "reward"]
    atom: Term  # for a cost or a reward, the amount
    context: Context

    @property
    def probability(self) -> float:
        return math.prod(high - low for _, low, high in self.context.chances)


class Schema(NamedTuple):
    action: Term
    precondition: list[Term]
    effects: list[Effect]

    @property
    def parameters(self) -> list[Var]:
        return variables(self.action)


class Domain:
    def __init__(self, definition: Definition) -> None:
        sections = definition.sections(_SECTIONS.split())
        self.definition = definition
        self.name, self.file = definition.name, definition.form.file
        self.vocabulary = Lexicon(sections)
        self.constant_declarations = sections[":constants"]
        self.constants = self.vocabulary.objects(self.constant_declarations)
        self._draws = itertools.count()
        self.linked_atoms: list[list[Term]] = []  # by schema or rule, for inferring types
        self.derived: dict[Predicate, list[Term]] = {}
        for axiom in sections[":derived"]:
            self._read_axiom(axiom)
        self.schemas: dict[str, Schema] = {}
        for action in sections[":action"]:
            self._read_action(action)
        if not self.schemas:
            raise definition.form.error(f"the domain {self.name} has no action")
        effects = [effect for schema in self.schemas.values() for effect in schema.effects]
        self.fluents = {each.atom.predicate for each in effects if each.kind in ("add", "delete")}
        self.changing = frozenset(self.fluents.union(self.derived))
        self.is_probabilistic = any(effect.context.chances for effect in effects)
        self.has_rewards = any(effect.kind == "reward" for effect in effects)

    @cached_property
    def tries(self) -> float:
        """About how often its least reliable action must be tried before anything comes of it."""
        likeliest = [
            max((e.probability for e in schema.effects if e.kind in ("add", "delete")), default=1)
            for schema in self.schemas.values()
        ]
        return 1 / min(likeliest)

    @property
    def rules(self) -> str:
        """The derived predicates, as background rules."""
        return "".join(
            f":- table {show_predicate(predicate)}.\n" + "".join(f"{rule}.\n" for rule in rules)
            for predicate, rules in self.derived.items()
        )

    def _reader(self) -> FormulaReader:
        reader = FormulaReader(self.vocabulary, self.constants)
        self.linked_atoms.append(reader.atoms)
        return reader

    def _read_axiom(self, axiom: Form) -> None:
        declared, condition = axiom.operands(2)
        name = declared.name_at(0, "a derived predicate")
        reader, _, typing = self._reader().declare(declared, 1)
        head = reader.atom(declared.holding([name, *reader.parameters]))
        body = ordered(reader.condition(condition) + typing)
        self.derived.setdefault(head.predicate, []).append(Term(":-", (head, body)))

    def _read_action(self, action: Form) -> None:
        name = action.name_at(1, "the action")
        if name in self.schemas:
            raise action.error(f"the action {name} is declared twice")
        declared, precondition, effect = action_parts(action)
        reader, parameters, typing = self._reader().declare(declared)
        head = Term(self.vocabulary.names.fresh(name, len(parameters)), parameters)
        reader.atoms.append(head)
        conditions = reader.condition(precondition) + typing
        self.schemas[name] = Schema(
            head, conditions, list(self._effects(effect, reader, Context()))
        )

    def _effects(self, form: Form, reader: FormulaReader, context: Context) -> Iterator[Effect]:
        head = "" if reader.is_atom(form) else form.head if form else "and"
        if head == "and":
            for part in form.parts():
                yield from self._effects(part, reader, context)
        elif head == "when":
            condition, effect = form.operands(2)
            conditions = (*reader.condition(condition), *context.conditions)
            yield from self._effects(effect, reader, context._replace(conditions=conditions))
        elif head == "forall":
            declared, effect = form.operands(2)
            inner, new, typing = reader.declare(declared)
            ranged = (*context.conditions, *typing), context.variables + new
            yield from self._effects(effect, inner, Context(*ranged, context.chances))
        elif head == "probabilistic":
            draw = Term(f"draw {next(self._draws)}", context.variables)
            for low, high, effect in _ranges(form):
                chances = (*context.chances, Chance(draw, low, high))
                yield from self._effects(effect, reader, context._replace(chances=chances))
        elif head in ("increase", "decrease"):
            yield _payment(form, reader, context)
        else:
            atom = reader.atom(form.operands(1)[0] if head == "not" else form)
            if atom.predicate in self.derived:
                raise form.error(f"an effect cannot change the derived predicate {atom.name}")
            yield Effect("delete" if head == "not" else "add", atom, context)


def _ranges(form: Form) -> Iterator[tuple[float, float, Form]]:
    """Each outcome's share of the range from 0 to 1. In the rest of it, nothing happens."""
    if len(form) % 2 == 0:
        raise form.error("probabilistic takes pairs of a probability and an effect")
    total = Fraction(0)
    for written, effect in zip(form[1::2], form[2::2], strict=True):
        chance = number(written)
        if chance is None or chance < 0:
            raise form.error(f"a probability is a number such as 0.25 or 1/4, not {brief(written)}")
        if total + chance > 1 + _ROUNDING:
            raise form.error("the probabilities add up to more than 1")
        if float(total) < float(total + chance):
            yield float(total), float(total + chance), form.bracketed(effect)
        total += chance


def _payment(form: Form, reader: FormulaReader, context: Context) -> Effect:
    function, amount = form.operands(2)
    name = reader.function(function).name
    if name != REWARD and (name, form.head) != (COST, "increase"):
        raise form.unsupported(NUMERIC_FLUENTS)
    signed = Term("+" if form.head == "increase" else "-", (reader.amount(amount),))
    return Effect("cost" if name == COST else "reward", signed, context)


@lru_cache(maxsize=16)
def read_domain(file: SourceFile) -> Domain:
    domains = [each for each in definitions(file) if each.kind == "domain"]
    if not domains:
        raise InputError(f"{file.name} holds a problem, where a domain is expected")
    if len(domains) > 1:
        raise domains[1].form.error("a second domain; give each a file of its own")
    return Domain(domains[0])
