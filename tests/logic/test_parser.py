import shutil
import subprocess
from random import Random

import pytest

from rrl.errors import InputError
from rrl.logic.parser import MAX_NESTING, parse_program, parse_term
from rrl.logic.terms import Term, Var, write

ATOMS = [
    "a",
    "floor",
    "b_2",
    "is",
    "mod",
    "table",
    "New York",
    "it's",
    "é",
    "a\\b",
    "x\ny",
    "",
    "%",
]
NUMBERS = [0, 7, -3, 2.5, -0.125, 1e-7, 3e21, 10**18]
OPERATORS = [(",", 2), (";", 2), ("\\+", 1), ("=", 2), ("=<", 2), ("is", 2), ("-", 2), ("*", 2)]


def random_value(rng, depth):
    if not depth or rng.random() < 0.3:
        return rng.choice([*ATOMS, *NUMBERS, Var("X"), Var("Other_1")])
    plain = rng.choice([*ATOMS, "[]"]), rng.randint(1, 3)
    name, arity = rng.choice(OPERATORS) if rng.random() < 0.4 else plain
    return Term(name, tuple(random_value(rng, depth - 1) for _ in range(arity)))


def random_terms(count):
    rng = Random(0)
    return [Term("f", (random_value(rng, 3),)) for _ in range(count)]


def test_reads_back_what_is_written():
    for term in random_terms(500):
        assert repr(parse_term(write(term))) == repr(term)


@pytest.mark.skipif(not shutil.which("swipl"), reason="needs SWI-Prolog")
def test_prolog_reads_the_same_terms(tmp_path):
    def in_full(value):
        if not isinstance(value, Term):
            return write(value)
        args = ",".join(map(in_full, value.args))
        return f"[{args}]" if value.name == "[]" else f"{write(value.name)}({args})"

    lines = [f"pair({write(term)}, {in_full(term)})." for term in random_terms(300)]
    (tmp_path / "pairs.pl").write_text("\n".join([":- encoding(utf8).", *lines]), "utf-8")
    goal = "aggregate_all(count, (pair(A,B), A == B), N), write(N)"
    command = ["swipl", "-q", "-g", goal, "-t", "halt", tmp_path / "pairs.pl"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "300"


@pytest.mark.parametrize(
    ("text", "arguments"),
    [
        ("p(a,b_1,007,-2,0.50)", ("a", "b_1", 7, -2, 0.5)),
        ("p(0e5,1E3,+4)", (0.0, 1000.0, 4)),
        ("p(12345678901234567890123)", (12345678901234567890123,)),
        ("p('a',\"b c\",'it''s','%')", ("a", "b c", "it's", "%")),
        (r"p('\u00e9t\xe9\','\101\','a\sb',+)", ("été", "A", "a b", "+")),
        ("p(été,Ärger)", ("été", Var("Ärger"))),
    ],
)
def test_spaces_between_arguments_change_nothing(text, arguments):
    for comma in (",", ", ", " ,\t", ", /* and */\r\n"):
        assert repr(parse_term(text.replace(",", comma))) == repr(Term("p", arguments))


def test_operators_have_prologs_priorities():
    loose = parse_term("a :- \\+ b, X is 1 - 2 - 3 * 4 ; c")
    assert loose == parse_term("a :- (((\\+ b), (X is ((1 - 2) - (3 * 4)))) ; c)")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p(a).\nq(b)\nr(c).", "f.pl, line 3: cannot read 'r\\(c\\).'.*full stop missing"),
        ("p(a).\n\nq(b", "f.pl, line 3: the text ends too early"),
        ("p(‘a’).", "line 1: cannot read '‘a’"),
        ("\nOn.", "line 2: On is no fact.*small letter"),
        ("\np(1e999).", "f.pl, line 2: the number 1e999 is too large"),
        ("p(" * 20_000 + "a" + ")" * 20_000 + ".", f"nest deeper than the limit of {MAX_NESTING}"),
        ("p :- " + "\\+ " * 20_000 + "a.", "nest deeper"),
        ("p(" + "1+" * 5000 + "1).", "nest deeper"),
    ],
    ids=lambda text: text[:20],
)
def test_names_the_line_and_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_program(text, "f.pl")


def test_any_jumble_of_tokens_gives_terms_or_a_message():
    tokens = [*"()[]|,;.'\"%#+-*/\\=<>:!_ \n\0", ":-", "->", "\\+", "/*", "*/", "is", "table", "X"]
    tokens += ["a", "f(", "f(a,1)", "0", "1.5", "1e", "é", "²", "٣", ". "]
    rng, read = Random(0), 0
    for _ in range(20_000):
        text = "".join(rng.choices(tokens, k=rng.randint(1, 6))) + "."
        try:
            read += len(parse_program(text, "f.pl"))
        except InputError as error:
            assert str(error).startswith("f.pl, line ")
    assert read > 200
