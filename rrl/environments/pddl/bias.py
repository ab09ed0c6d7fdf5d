"""Derives a language bias from a domain and its training problems."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rrl.environments.pddl.domain import Domain
from rrl.environments.pddl.problem import Problem
from rrl.environments.pddl.vocabulary import ROOT_TYPE
from rrl.features.derived_bias import BiasWriter
from rrl.features.signatures import Signature, linked_types
from rrl.logic.facts import unpack
from rrl.logic.terms import Predicate, Term, write


@lru_cache(maxsize=8)
def derived_bias(domain: Domain, problems: Sequence[Problem]) -> str:
    vocabulary = domain.vocabulary
    starts = [unpack(problem.packed(problem.start) + problem.static) for problem in problems]
    types = _flat_types(domain, problems, starts)
    writer = BiasWriter(vocabulary.names.copy(), starts, domain.rules)
    for schema in domain.schemas.values():
        writer.action(types[schema.action.predicate], schema.parameters)
    for predicate in filter(types.__contains__, vocabulary.stated):
        writer.offer(types[predicate])
        if predicate not in domain.fluents:
            writer.offer_siblings(types[predicate])
    for signature in _telling_types(domain, problems, types):
        writer.offer(signature)
    goals = (literal for problem in problems for literal in problem.goal_literals)
    for predicate, holds in sorted({(atom.predicate, holds) for atom, holds in goals}):
        _offer_goal(writer, types[predicate], vocabulary.goal_symbols[*predicate, holds], holds)
    return writer.text()


def _flat_types(
    domain: Domain, problems: Sequence[Problem], starts: Sequence[list[Term]]
) -> dict[Predicate, Signature]:
    """PDDL's types nest, or are left out. Ours are flat: two argument places have one type if they
    share a variable in some action, or an object in some problem."""
    vocabulary = domain.vocabulary
    stated = set(vocabulary.stated)
    groups = []
    for problem, start in zip(problems, starts, strict=True):
        typing = [
            Term(vocabulary.type_symbols[types[0]], (name,))
            for name, types in problem.objects.items()
            if types[0] != ROOT_TYPE
        ]
        goals = [atom for atom, _ in problem.goal_literals]
        groups.append(typing + [fact for fact in start if fact.predicate in stated] + goals)
    signatures = linked_types([*groups, *domain.linked_atoms])
    for predicate, constants in _constants(domain.linked_atoms, groups).items():
        signatures[predicate] = signatures[predicate]._replace(constants=constants)
    names = _declared_names(domain, problems, signatures)
    return {
        predicate: signature._replace(types=tuple(names.get(t, t) for t in signature.types))
        for predicate, signature in signatures.items()
    }


def _declared_names(
    domain: Domain, problems: Sequence[Problem], signatures: dict[Predicate, Signature]
) -> dict[str, str]:
    """For each flat type, the narrowest declared type of all its objects, if no other has it."""
    shared: dict[str, list[str]] = {}
    for types in (types for problem in problems for types in problem.objects.values()):
        if types[0] != ROOT_TYPE:
            (flat,) = signatures[domain.vocabulary.type_symbols[types[0]], 1].types
            shared[flat] = [name for name in shared.get(flat, types) if name in types]
    used = [name for signature in signatures.values() for name in signature.types]
    used += [types[0] for types in shared.values()]
    return {flat: types[0] for flat, types in shared.items() if used.count(types[0]) == 1}


def _constants(
    schemas: Iterable[list[Term]], problems: Iterable[list[Term]]
) -> dict[Predicate, tuple[tuple[str, ...], ...]]:
    """The places at which facts hold a constant that the actions name."""
    atoms = [atom for group in schemas for atom in group]
    named = {arg for atom in atoms for arg in atom.args if isinstance(arg, str)}
    found: dict[Predicate, list[set[str]]] = {}
    for atom in atoms + [fact for facts in problems for fact in facts]:
        for place, arg in enumerate(atom.args):
            if isinstance(arg, str) and arg in named:
                found.setdefault(atom.predicate, [set() for _ in atom.args])[place].add(arg)
    return {key: tuple(tuple(sorted(each)) for each in places) for key, places in found.items()}


def _telling_types(
    domain: Domain, problems: Sequence[Problem], types: dict[Predicate, Signature]
) -> list[Signature]:
    """The type predicates that tell apart the objects of one flat type."""
    own = {declared[0] for problem in problems for declared in problem.objects.values()}
    symbols = [domain.vocabulary.type_symbols[name] for name in sorted(own - {ROOT_TYPE})]
    signatures = [Signature(symbol, types[symbol, 1].types) for symbol in symbols]
    flat = [signature.types for signature in signatures]
    return [signature for signature in signatures if flat.count(signature.types) > 1]


def _offer_goal(writer: BiasWriter, of: Signature, symbol: str, holds: bool) -> None:
    """A predicate's goal version, its met and unmet goals, and the objects that wait for one."""
    goal = of._replace(name=symbol)
    writer.offer(goal)
    stem, wanted = symbol.removeprefix("goal_"), goal.literal
    present, absent = f"{of.literal}", f"\\+ {of.literal}"
    met, unmet = (present, absent) if holds else (absent, present)
    writer.define(f"met_{stem}", of.types, f"{wanted}, {met}")
    pending = writer.define(f"unmet_{stem}", of.types, f"{wanted}, {unmet}")
    if len(of.types) > 1:
        writer.define(f"awaits_{stem}", of.types[:1], f"{pending.literal}")
    if holds and len(of.types) == 2 and of.types[0] == of.types[1]:
        # A structure is built from its base: what rests on something wrong must move as well.
        wrong = f"{pending.literal}", f"{of.literal}, \\+ {wanted}"
        misplaced = writer.define(f"misplaced_{stem}", of.types[:1], *wrong)
        writer.add_rule(misplaced, f"{of.literal}, {write(misplaced.name)}(B)")
