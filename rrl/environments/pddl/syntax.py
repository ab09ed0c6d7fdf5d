"""Runs plado's parser, mending the tokens that it misreads and putting its errors in our words."""

import re
from collections.abc import Callable, Iterator
from operator import length_hint
from typing import Any

from plado.parser import LookaheadStreamer, parse_domain, parse_problem, tokenize
from plado.parser.tokenizer import Category, Token

from rrl.errors import InputError
from rrl.settings import SourceFile

MAX_NESTING = 40
EITHER = "|"  # joins the members of `(either a b)` into one type name

_EXTENSIONS = {
    "at": "timed initial literals",
    "oneof": "non-deterministic effects (oneof)",
    "preference": "preferences",
}
_LISTS_OF_NAMES = ("problem", ":objects", ":constants")


class Head(str):
    """The name after an opening bracket. It remembers its line, as plado's trees do not."""

    line: int


def domain_tree(file: SourceFile) -> Any:
    return _parse(file, parse_domain)


def problem_tree(file: SourceFile) -> Any:
    return _parse(file, parse_problem)


def _parse(file: SourceFile, parser: Callable[[Any], Any]) -> Any:
    try:
        tokens = list(tokenize(file.text))
    except ValueError as error:
        raise InputError(f"{file.name}, {_explain_word(str(error))}") from None
    _check_brackets(tokens, file.name)
    tokens = list(_mended(tokens))
    _refuse_extensions(tokens, file.name)
    unread = iter(tokens)
    try:
        return parser(LookaheadStreamer(unread))
    except (ValueError, StopIteration) as error:
        last = tokens[-1 - length_hint(unread)]
        problem = re.sub(r"Received unexpected token (<.*>\.)?| at <.*>", "", str(error))
        problem = problem.strip(". ").lower() or "the text ends too early"
        raise InputError(f"{file.name}, line {last.lno}: at {last.tok[:40]!r}, {problem}") from None


def _explain_word(message: str) -> str:
    word, line = re.findall(r"Cannot parse token (.*) at line (\d+)", message)[0]
    if word.startswith(":"):
        return f"line {line}: the feature {word[:40]} is not supported"
    return f"line {line}: {word[:40]!r} is not a PDDL name"


def _refuse_extensions(tokens: list[Any], name: str) -> None:
    """They look like atoms, but for the formula inside."""
    for place, token in enumerate(tokens):
        if token.tok in _EXTENSIONS and tokens[place - 1].tok == "(":
            following = [each.tok for each in tokens[place + 1 : place + 3]]
            if following[0] == "(" or (following[0] != ")" and following[1] == "("):
                feature = _EXTENSIONS[token.tok]
                raise InputError(f"{name}, line {token.lno}: {feature} are not supported")


def _check_brackets(tokens: list[Any], name: str) -> None:
    if not tokens:
        raise InputError(f"{name} is empty")
    open_lines: list[int] = []
    for place, token in enumerate(tokens):
        if not open_lines and (place or token.tok != "("):
            raise InputError(
                f"{name}, line {token.lno}: {token.tok[:40]!r} is outside (define ...)"
            )
        if token.tok == "(":
            open_lines.append(token.lno)
            if len(open_lines) > MAX_NESTING:
                raise InputError(
                    f"{name}, line {token.lno}: brackets nest past the limit of {MAX_NESTING}"
                )
        elif token.tok == ")":
            open_lines.pop()
    if open_lines:
        raise InputError(f"{name}, line {open_lines[-1]}: a bracket is never closed")


def _mended(tokens: list[Any]) -> Iterator[Any]:
    """Lets plado read `(either a b)`, an empty effect, and keywords or digits as names."""
    words = [token.tok for token in tokens]
    place, names_follow = 0, False
    while place < len(tokens):
        token, word = tokens[place], words[place]
        if word == "(" and words[place + 1] == "either":
            end = words.index(")", place)
            token = Token(Category.NAME, token.lno, token.cno, EITHER.join(words[place + 2 : end]))
            place = end
        elif word == ")" and words[place - 2 : place] == [":effect", "("]:
            yield Token(Category.AND, token.lno, token.cno, "and")
        elif word[0].isalpha() and (token.cat is Category.NAME or not _is_keyword(words, place)):
            token.cat = Category.NAME
            if words[place - 1] == "(":
                token.tok = Head(word)
                token.tok.line = token.lno
        elif token.cat is Category.CONSTANT and names_follow:
            token.cat = Category.NAME
        if word == ")" or words[place - 1] == "(":
            names_follow = token.cat is Category.NAME or word in _LISTS_OF_NAMES
        yield token
        place += 1


def _is_keyword(words: list[str], place: int) -> bool:
    before, word, after = words[place - 1 : place + 2]
    if before == "(":
        return place <= 3 or after == "(" or word in ("and", "or", "not", "probabilistic")
    return before == ":metric"
