import pickle
import subprocess
import sys

import pytest

from rrl import RIB, TG, InputError, example
from rrl.logic.facts import pack, unpack
from rrl.logic.terms import Term
from tests.shared_data import ROOT

UNPICKLE = """
import pickle, sys
from rrl import InputError
from rrl.logic.facts import pack, unpack

pack(["other(words)"])
situation, *learners = pickle.load(sys.stdin.buffer)
print(*unpack(pickle.loads(situation).facts))
for learner in learners:
    try:
        pickle.loads(learner)
    except InputError as error:
        print(error)
"""


def test_every_spelling_of_a_fact_is_one_fact():
    spellings = ["at(a,1)", "at( 'a' , 1.0 ).", ("at", "a", 1), Term("at", ("a", 1.0))]
    assert unpack(pack(spellings)) == [Term("at", ("a", 1))]


def test_constants_that_differ_stay_apart():
    values = [0, 1, "1", -1, 0.5, 2**53, 2**53 + 1, "a", "A", (1, 2), ("1", "2")]
    assert len(unpack(pack([("is", value) for value in values]))) == len(values)


@pytest.mark.parametrize(
    ("fact", "message"),
    [
        ("on(A,b)", "has the variable A"),
        (("size", float("nan")), "finite numbers"),
        (("on", None), "strings or numbers"),
        (["on", "a"], "holds no list"),
        (3, "a fact is written"),
    ],
)
def test_what_is_no_fact_is_refused(fact, message):
    with pytest.raises(InputError, match=message):
        pack([fact])


def test_an_example_can_go_to_another_process_and_a_learner_says_that_it_cannot():
    sent = [pickle.dumps(each) for each in (example(["on(a,b)", "n(2)"]), TG(), RIB())]
    assert isinstance(pickle.loads(sent[1]), TG)
    command = [sys.executable, "-c", UNPICKLE]
    printed = subprocess.check_output(command, input=pickle.dumps(sent), cwd=ROOT).decode()
    assert printed.startswith("on(a,b) n(2)\n")
    assert printed.count("save it with to_json()") == 2
