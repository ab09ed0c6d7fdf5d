"""Reads the Prolog syntax of facts, rules, queries and bias files."""

import itertools
import math
import re
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput

from rrl.errors import InputError
from rrl.logic.terms import Term, Value, Var, write

MAX_NESTING = 60

# Operators have Prolog's priorities, except `:`, which binds loosely as in `rmode(3: p(+X))`.
# A term of plain constants is one token, FLAT, since data sets hold little else.
_GRAMMAR = r"""
program: clause*
clause: sentence END
single: sentence END?
?sentence: choice | choice NECK choice -> infix | NECK choice -> prefix
    | NECK DIRECTIVE choice -> directive
?choice: branch (";" branch)*
?branch: goals | goals ARROW branch -> infix
?goals: argument ("," argument)*
?argument: negation | sum COLON negation -> infix
?negation: comparison | NOT negation -> prefix
?comparison: sum | sum (COMPARE | IS) sum -> infix
?sum: product | sum SIGN product -> infix
?product: signed | product (TIMES | MOD) signed -> infix
?signed: primary | (SIGN | MODE) signed -> prefix
?primary: NUMBER -> number | VARIABLE -> variable | (ATOM | QUOTED) -> atom
    | FUNCTOR argument ("," argument)* ")" -> compound | FLAT -> flat
    | "[" (argument ("," argument)*)? "]" -> items
    | "[" argument ("," argument)* "|" argument "]" -> partial_list
    | "(" sentence ")"

END: /\.(?=\s|%|$)/
NECK.3: ":-"
DIRECTIVE.3: /(table|dynamic|discontiguous)\b/
ARROW.2: "->"
COLON: ":"
NOT.2: "\\+"
COMPARE: /=:=|=\\=|\\==|\\=|==|=<|>=|=\.\.|@=<|@>=|@<|@>|[=<>]/
IS: /is\b/
MOD: /mod\b/
SIGN: /[+-]/
MODE.2: "+-" | "#"
TIMES: /\/\/|\*\*|[*\/^]/
NUMBER: /[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?/
VARIABLE.1: /[A-Z_]\w*/
FUNCTOR.2: /[^\W\dA-Z_]\w*\(/ | QUOTED "("
FLAT.3: WORD "(" CONSTANT (/, ?/ CONSTANT)* ")"
CONSTANT: WORD | /-?[0-9]{1,15}(\.[0-9]+)?/
WORD: /[a-z][A-Za-z0-9_]*/
ATOM: /[^\W\d]\w*|!/
QUOTED: /'([^'\\\n]|\\.|'')*'/ | /"([^"\\\n]|\\.|"")*"/
COMMENT.4: /%[^\n]*/ | /\/\*[\s\S]*?\*\//
%ignore COMMENT
%ignore /\s+/
"""


class Clause(NamedTuple):
    term: Term
    file: str
    line: int  # of its full stop

    @property
    def where(self) -> str:
        return f"{self.file}, line {self.line}"


def _unquote(text: str) -> str:
    quote = text[0]
    if quote not in "'\"":
        return text
    controls = {"n": "\n", "t": "\t", "r": "\r"}
    return re.sub(
        rf"\\(.)|{quote}{quote}",
        lambda found: controls.get(found[1], found[1]) if found[1] else quote,
        text[1:-1],
    )


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


class _Terms(Transformer[Token, Any]):
    _anonymous = itertools.count()

    def program(self, clauses: list[Any]) -> Any:
        return clauses

    def clause(self, parts: list[Any]) -> Any:
        return parts[0], parts[1].line

    def single(self, parts: list[Any]) -> Any:
        return parts[0]

    def choice(self, parts: list[Any]) -> Value:
        return Term(";", tuple(parts))

    def goals(self, parts: list[Any]) -> Value:
        return Term(",", tuple(parts))

    def infix(self, parts: list[Any]) -> Value:
        return Term(str(parts[1]), (parts[0], parts[2]))

    def prefix(self, parts: list[Any]) -> Value:
        if parts[0] in ("-", "+") and isinstance(parts[1], int | float):
            return -parts[1] if parts[0] == "-" else parts[1]
        return Term(str(parts[0]), (parts[1],))

    def directive(self, parts: list[Any]) -> Value:
        return Term(":-", (Term(str(parts[1]), (parts[2],)),))

    def number(self, parts: list[Any]) -> Value:
        if not math.isfinite(float(parts[0])):
            raise OverflowError(parts[0])
        return _number(re.sub("^0+(?=[0-9])", "", parts[0]))

    def variable(self, parts: list[Any]) -> Value:
        return Var(f"_#{next(self._anonymous)}" if parts[0] == "_" else str(parts[0]))

    def atom(self, parts: list[Any]) -> Value:
        return Var(str(parts[0])) if parts[0][0].isupper() else _unquote(str(parts[0]))  # as in Ä

    def compound(self, parts: list[Any]) -> Value:
        return Term(_unquote(parts[0][:-1]), tuple(parts[1:]))

    def flat(self, parts: list[Any]) -> Value:
        name, *args = parts[0][:-1].replace(" ", "").replace("(", ",").split(",")
        return Term(name, tuple([arg if arg[0].isalpha() else _number(arg) for arg in args]))

    def items(self, parts: list[Any]) -> Value:
        return Term("[]", tuple(parts))

    def partial_list(self, parts: list[Any]) -> Value:
        return Term("[|]", tuple(parts))


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", start=["program", "single"], transformer=_Terms())


def _parse(text: str, start: str, place: Callable[[int], str]) -> Any:
    try:
        return _parser().parse(text, start=start)
    except OverflowError as error:
        (number,) = error.args
        raise InputError(f"{place(number.line)}: the number {number[:20]} is too large") from None
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            problem = "the text ends too early; is a bracket or a full stop missing?"
        else:
            rest = text[error.pos_in_stream or 0 :].partition("\n")[0][:40]
            problem = f"cannot read {rest!r}; is a comma, a bracket or a full stop missing before?"
        raise InputError(f"{place(error.line)}: {problem}") from None


def _as_term(value: Value, where: str) -> Term:
    level = [value]
    for _ in range(MAX_NESTING):
        level = [arg for part in level if isinstance(part, Term) for arg in part.args]
        if not level:
            break
    else:
        raise InputError(f"{where}: terms nest deeper than the limit of {MAX_NESTING}")
    if isinstance(value, str):
        return Term(value)
    if not isinstance(value, Term):
        hint = "; names start with a small letter" if isinstance(value, Var) else ""
        raise InputError(f"{where}: {write(value)} is no fact, rule or query{hint}")
    return value


def parse_program(text: str, file: str) -> list[Clause]:
    """The clauses of a file. A bare atom becomes a term without arguments."""
    parsed = _parse(text, "program", lambda line: f"{file}, line {line}")
    return [Clause(_as_term(value, f"{file}, line {line}"), file, line) for value, line in parsed]


def parse_term(text: str) -> Term:
    """One fact or query, with or without a full stop."""
    where = repr(text[:80])
    return _as_term(_parse(text, "single", lambda _: where), where)
