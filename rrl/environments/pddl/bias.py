"""What a domain and its training problems declare, for the derived bias."""

from collections.abc import Iterable, Sequence

from rrl.environments.pddl.domain import Domain, Schema
from rrl.environments.pddl.problem import Problem
from rrl.environments.pddl.vocabulary import ROOT_TYPE
from rrl.features import Declared, Operator
from rrl.features.signatures import Signature, linked_types
from rrl.logic.facts import unpack
from rrl.logic.terms import Predicate, Term


def declarations(domain: Domain, problems: Sequence[Problem]) -> Declared:
    vocabulary = domain.vocabulary
    starts = [unpack(problem.packed(problem.start) + problem.static) for problem in problems]
    types = _flat_types(domain, problems, starts)
    facts = [types[predicate] for predicate in vocabulary.stated if predicate in types]
    facts += _telling_types(domain, problems, types)
    goals = {}
    literals = (literal for problem in problems for literal in problem.goal_literals)
    for predicate, holds in sorted({(atom.predicate, holds) for atom, holds in literals}):
        facts.append(types[predicate]._replace(name=vocabulary.goal_symbols[*predicate, holds]))
        if holds:
            goals[facts[-1].literal.predicate] = predicate
    return Declared(
        {signature.literal.predicate: signature for signature in facts},
        {it.action: types[it.action.predicate] for it in domain.schemas.values()},
        domain.changing,
        goals,
        domain.rules,
        vocabulary.names,
        [_operator(schema) for schema in domain.schemas.values()],
    )


def _operator(schema: Schema) -> Operator:
    adds, deletes = (
        [effect.atom for effect in schema.effects if effect.kind == kind]
        for kind in ("add", "delete")
    )
    return Operator(schema.precondition, adds, deletes)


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
