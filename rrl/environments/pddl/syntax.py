"""Runs plado's parser, mending the tokens that it misreads and putting its errors in our words."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from plado.parser import LookaheadStreamer, parse_domain, parse_problem, tokenize
from plado.parser.tokenizer import Category, Token

from rrl.errors import InputError
from rrl.settings import SourceFile

MAX_NESTING = 40
EITHER = "|"  # joins the members of `(either a b)` into one type name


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
        _check_brackets(tokens, file.name)
        return parser(LookaheadStreamer(_mended(tokens)))
    except InputError:
        raise
    except (ValueError, StopIteration) as error:
        raise InputError(file.name + _explain(str(error))) from None


def _explain(message: str) -> str:
    if found := re.match(r"Cannot parse token (.*) at line (\d+)", message):
        word, line = found[1][:40], found[2]
        if word.startswith(":"):
            return f", line {line}: the feature {word} is not supported"
        return f", line {line}: {word!r} is not a PDDL name"
    if found := re.search(r"> ('.*') @(\d+):\d+>\.? ?(.*)", message):
        hint = found[3] or message.partition(" at <")[0]
        return f", line {found[2]}: cannot read {found[1][:40]}; {hint.lower().rstrip('.')}"
    return f": {message.lower().strip('. ') or 'the text ends too early'}"


def _check_brackets(tokens: list[Any], name: str) -> None:
    if not tokens:
        raise InputError(f"{name} is empty")
    open_lines: list[int] = []
    for place, token in enumerate(tokens):
        if not open_lines and (place or token.tok != "("):
            raise InputError(f"{name}, line {token.lno}: {token.tok[:40]!r} is outside (define ...)")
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
    """Lets plado read `(either a b)`, an empty effect, and keywords such as `assign` as names."""
    words = [token.tok for token in tokens]
    place = 0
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
        yield token
        place += 1


def _is_keyword(words: list[str], place: int) -> bool:
    before, word, after = words[place - 1 : place + 2]
    if before == "(":
        return place <= 3 or after == "(" or word in ("and", "or", "not", "probabilistic")
    return before == ":metric"
