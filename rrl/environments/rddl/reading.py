"""Has pyRDDLGym read an instance, and puts its errors in our words."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from pyRDDLGym.core.compiler.model import RDDLLiftedModel
from pyRDDLGym.core.parser.parser import RDDLlex, RDDLParser, yacc
from pyRDDLGym.core.simulator import RDDLSimulator

from rrl.environments.rddl.expressions import fluents_in
from rrl.errors import InputError
from rrl.settings import SourceFile

_COMMENT = re.compile(r"//.*")
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class _UnreadableError(Exception):
    """Holds the token that cannot be read, or None at the end of the text."""


class _Lexer(RDDLlex):  # type: ignore[misc]
    def t_error(self, token: Any) -> None:
        token.value = token.value[0]
        raise _UnreadableError(token)


class _Parser(RDDLParser):  # type: ignore[misc]
    def p_error(self, token: Any) -> None:
        raise _UnreadableError(token)


@cache
def _parser() -> _Parser:
    parser = _Parser()
    parser.build(debug=False, write_tables=False, errorlog=yacc.NullLogger())
    return parser


@contextmanager
def blamed_on(name: str) -> Iterator[None]:
    """pyRDDLGym's errors have no common class, and a faulty file can also trip it up."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        reason = _COLOUR.sub("", str(error)).strip()[:400]
        if not type(error).__module__.startswith("pyRDDLGym"):
            reason = f"pyRDDLGym fails on it, with {type(error).__name__}: {reason}"
        raise InputError(f"{name}: {reason}") from None


def simulator_of(domain: SourceFile, instance: SourceFile) -> Any:
    files = [domain] if domain.text == instance.text else [domain, instance]
    with blamed_on(" with ".join(file.name for file in files)):
        tree = _parse(files)
        _refuse_extensions(tree.domain, domain.name)
        actions = {each.name for each in tree.domain.pvariables if each.is_action_fluent()}
        # pyRDDLGym ignores this older form of preconditions.
        older = [each for each in tree.domain.constraints if actions & fluents_in(each)]
        tree.domain.preconds = [*tree.domain.preconds, *older]
        return RDDLSimulator(RDDLLiftedModel(tree), keep_tensors=True, objects_as_strings=False)


def _parse(files: list[SourceFile]) -> Any:
    texts = [_COMMENT.sub("", file.text) + "\n" for file in files]
    for block, file, text in (("domain", files[0], texts[0]), ("instance", files[-1], texts[-1])):
        if not re.search(rf"\b{block}\s+[\w-]+\s*{{", text):
            raise InputError(f"{file.name} has no block `{block} NAME {{ ... }}`")
    parser = _parser()
    parser.lexer = _Lexer()
    parser.lexer.build()
    try:
        return parser.parse("".join(texts))
    except _UnreadableError as error:
        (token,) = error.args
        if token is None:
            raise InputError(f"{files[-1].name} ends too early; is a brace missing?") from None
        place = -1 if token.lexpos >= len(texts[0]) else 0
        before = "".join(texts)[len(texts[0]) if place else 0 : token.lexpos]
        line = before.count("\n") + 1
        raise InputError(
            f"{files[place].name}, line {line}: {str(token.value)[:40]!r} cannot stand here"
        ) from None


def _refuse_extensions(domain: Any, name: str) -> None:
    for fluent in domain.pvariables:
        if fluent.fluent_type == "observ-fluent":
            raise InputError(f"{name}: partial observation is not supported ({fluent.name})")
    for fluent in domain.pvariables:
        if fluent.is_action_fluent() and fluent.range == "real":
            raise InputError(f"{name}: continuous actions are not supported ({fluent.name})")
