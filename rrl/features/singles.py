"""One-of-a-kind facts, such as where the agent is, give variables at the root."""

import itertools
import re

from rrl.features.relations import Relation
from rrl.features.signatures import thresholds
from rrl.features.survey import Survey
from rrl.features.writer import one_of
from rrl.logic.parser import parse_term
from rrl.logic.terms import variables

MAX_ROOT_OBJECTS = 6  # the candidates grow with a power of their number
MAX_ROOT_NUMBERS = 64
THRESHOLDS = 15


def offer_singles(survey: Survey) -> None:
    writer, taken = survey.writer, {it.name for it in variables(*survey.declared.actions)}
    for single in sorted(survey.singles, key=lambda it: not survey.is_fluent(it)):
        kinds = [kind for root in (*survey.roots, single) for kind in root.types]
        linking = [it for it in kinds if it not in survey.measured]
        if len(kinds) > MAX_ROOT_NUMBERS or max(map(linking.count, kinds)) > MAX_ROOT_OBJECTS:
            continue
        survey.roots.append(single)
        writer.declare("root", parse_term(single(*_variables(single, taken))))
        for place, kind in enumerate(single.types):
            if kind in survey.numeric:
                number = single.onto(place)
                seen = [row[0] for state in writer.rows(number)[0] for row in state]
                if cuts := thresholds(seen, THRESHOLDS):
                    writer.mode(f"{number('-Number')}, Number > {one_of(cuts)}")


def _variables(single: Relation, taken: set[str]) -> list[str]:
    """Named after the fact: `taxi_at(TaxiAt1,TaxiAt2)`."""
    stem = "".join(word.capitalize() for word in re.findall("[A-Za-z0-9]+", single.name))
    stem = stem if re.match("[A-Z][a-z]", stem) else f"The{stem}"
    names = []
    for place in range(len(single.types)):
        wanted = f"{stem}{place + 1}" if len(single.types) > 1 else stem
        names.append(next(it for n in itertools.count() if (it := wanted + "_" * n) not in taken))
        taken.add(names[-1])
    return names
