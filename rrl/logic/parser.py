"""Reads the Prolog syntax of facts, rules, queries and bias files."""

import contextlib
import itertools
import math
import re
import sys
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Transformer, UnexpectedInput

from rrl.errors import InputError
from rrl.logic.terms import Term, Value, Var, write

MAX_NESTING = 60

_ESCAPED = r"\\x[0-9a-fA-F]+\\|\\[0-7]+\\|\\."
_QUOTED = rf"""'(?:[^'\\\n]|{_ESCAPED}|'')*'|"(?:[^"\\\n]|{_ESCAPED}|"")*\""""

# Operators have Prolog's priorities, except `:`, which binds loosely as in `rmode(3: p(+X))`.
_GRAMMAR = r"""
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
    | FUNCTOR item ("," item)* ")" -> compound
    | "[" (argument ("," argument)*)? "]" -> items
    | "[" argument ("," argument)* "|" argument "]" -> partial_list
    | "(" sentence ")"
?item: argument | (SIGN | MODE) -> sign

END: /\.(?=\s|%|$)/
NECK.3: ":-"
DIRECTIVE.3: /(table|dynamic|discontiguous|multifile)\b/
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
ATOM: /[^\W\d]\w*|!/
COMMENT.4: /%[^\n]*/ | /\/\*[\s\S]*?\*\//
%ignore COMMENT
%ignore /\s+/
"""

# Data sets hold little but facts of plain constants, which are read without the grammar.
_WORD = r"[a-z][A-Za-z0-9_]*+"
_CONSTANT = re.compile(rf"{_WORD}|-?[0-9]{{1,15}}(?:\.[0-9]+)?|'[^'\\\n]*+'")
_CONSTANTS = rf"(?:{_CONSTANT.pattern})(?:, ?(?:{_CONSTANT.pattern}))*+"
_FLAT = re.compile(rf"(?:({_WORD})\()?({_WORD})\(({_CONSTANTS})\)(?(1)\))\.?")
_COMMENT = r"%.*+|/\*[\s\S]*?\*/"
_IN_CLAUSE = rf"""[^.'"%/]++|\.(?!\s|%|$)|{_QUOTED}|{_COMMENT}|[^.]"""
_CLAUSE = re.compile(rf"(?:\s++|{_COMMENT})*+((?:{_IN_CLAUSE})*+\.?)")
_RULE_HEAD = re.compile(r"([^:]*?)(:-|-->)(?!.*(?::-|-->))", re.DOTALL)
_ESCAPE = r"\\(?:u([0-9a-fA-F]{4})|U([0-9a-fA-F]{8})|x([0-9a-fA-F]+)\\?|([0-7]+)\\?|(.))"
_CONTROLS = dict(zip("abefnrstv", "\a\b\x1b\f\n\r \t\v", strict=True))

UNREADABLE = "$unreadable"
"""The body of a rule that could not be read. Its argument is the message for whoever needs it."""


class Sign(str):
    """A `+`, `-`, `+-` or `#` that stands alone: an atom, but probably meant as a mode's sign."""


class Clause(NamedTuple):
    term: Term
    file: str
    line: int  # of its full stop

    @property
    def where(self) -> str:
        return f"{self.file}, line {self.line}"


def _unescape(found: re.Match[str]) -> str:
    *hexadecimal, octal, letter = found.groups()
    if letter:
        return _CONTROLS.get(letter, letter)
    if not (digits := octal or next(filter(None, hexadecimal), None)):
        return found[0][0]  # a doubled quote
    code = int(digits, 8 if octal else 16)
    return chr(code) if code < 0xD800 or 0xDFFF < code <= sys.maxunicode else found[0]


def _unquote(text: str) -> str:
    quote = text[0]
    return re.sub(f"{_ESCAPE}|{quote}{quote}", _unescape, text[1:-1]) if quote in "'\"" else text


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("-").isdigit() else float(text)


class _Terms(Transformer[Token, Any]):
    _anonymous = itertools.count()

    def clause(self, parts: list[Any]) -> Any:
        return parts[0]

    single = clause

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

    def sign(self, parts: list[Any]) -> Value:
        return Sign(parts[0])

    def items(self, parts: list[Any]) -> Value:
        return Term("[]", tuple(parts))

    def partial_list(self, parts: list[Any]) -> Value:
        return Term("[|]", tuple(parts))


@cache
def _parser() -> Lark:
    return Lark(
        f"{_GRAMMAR}QUOTED: /(?:{_QUOTED})/",
        parser="lalr",
        start=["clause", "single"],
        transformer=_Terms(),
    )


class _SyntaxError(InputError):
    may_be_an_operator = False  # rather than a slip, which could swallow the next clause


def _flat(text: str) -> Term | None:
    if not (found := _FLAT.fullmatch(text)):
        return None
    outer, name, listed = found.groups()
    args = [
        arg if arg[0].isalpha() else arg[1:-1] if arg[0] == "'" else _number(arg)
        for arg in _CONSTANT.findall(listed)
    ]
    return Term(outer, (Term(name, tuple(args)),)) if outer else Term(name, tuple(args))


def _parse(text: str, start: str, place: Callable[[int], str]) -> Term:
    try:
        return _as_term(_parser().parse(text, start=start), place(1 + text.count("\n")))
    except OverflowError as error:
        (number,) = error.args
        raise InputError(f"{place(number.line)}: the number {number[:20]} is too large") from None
    except UnexpectedInput as error:
        at, token = error.pos_in_stream or 0, getattr(getattr(error, "token", None), "type", "")
        if token == "$END":
            problem = "the text ends too early; is a bracket or a full stop missing?"
        else:
            rest = text[at:].partition("\n")[0][:40]
            problem = f"cannot read {rest!r}; is a comma, a bracket or a full stop missing before?"
        refusal = _SyntaxError(f"{place(error.line)}: {problem}")
        opens_a_line = token == "ATOM" and not text[:at].rpartition("\n")[2].strip()
        refusal.may_be_an_operator = token not in ("$END", "FUNCTOR") and not opens_a_line
        raise refusal from None


def _as_term(value: Any, where: str) -> Term:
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


def parse_program(text: str, file: str, lenient: bool = False) -> list[Clause]:
    """The clauses of a file. A bare atom becomes a term without arguments.

    If `lenient`, a rule in a syntax that we lack gets an `UNREADABLE` body.
    """
    clauses, line = [], 1
    known: dict[str, Term] = {}
    for found in _CLAUSE.finditer(text):
        spaced, own = found.group(0, 1)
        line += spaced.count("\n")
        if own:
            if (term := known.get(own)) is None:
                term = known[own] = _clause(own, file, line - own.count("\n"), lenient)
            clauses.append(Clause(term, file, line))
    return clauses


def _clause(text: str, file: str, first_line: int, lenient: bool) -> Term:
    if text[-1] == "." and (term := _flat(text)):
        return term
    try:
        return _parse(text, "clause", lambda line: f"{file}, line {first_line + line - 1}")
    except _SyntaxError as error:
        if lenient and error.may_be_an_operator and (rule := _RULE_HEAD.match(text)):
            with contextlib.suppress(InputError):
                return Term(":-", (parse_term(rule[1]), Term(UNREADABLE, (str(error),))))
            if re.match(r":-\s*(op|use_module)\(", text):
                return Term(":-", ("op",))
        raise


def parse_term(text: str) -> Term:
    """One fact or query, with or without a full stop."""
    return _flat(text) or _parse(text, "single", lambda _: repr(text[:80]))
