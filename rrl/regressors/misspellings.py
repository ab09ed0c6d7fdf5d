"""Notices a predicate in an example that was probably meant as one of the bias's."""

import struct
from collections.abc import Sequence

from rrl.logic.bias import Bias
from rrl.logic.facts import Situation, predicate_word, predicates_from, predicates_in
from rrl.logic.spelling import meant_by, refuse_misspelt
from rrl.logic.terms import Predicate, show_predicate


class Misspellings:
    """Examples are searched only while some predicate of this process is under suspicion."""

    def __init__(self, bias: Bias) -> None:
        self._bias, self._vetted, self._has_learned = bias, 1, False
        self._suspects: set[Predicate] = set()
        self._known: set[str] | None = None

    def learned(self, examples: Sequence[Situation]) -> None:
        """A predicate that training has is spelt as intended."""
        self._has_learned = True
        self._suspects -= self._suspects_in(examples)

    def refuse(self, examples: Sequence[Situation]) -> None:
        if self._has_learned and (found := self._suspects_in(examples)):
            refuse_misspelt(map(show_predicate, found), self._known or (), "an example")

    def _suspects_in(self, examples: Sequence[Situation]) -> set[Predicate]:
        if new := predicates_from(self._vetted):
            self._vetted += len(new)
            if self._known is None:
                rules = self._bias.rules
                own = {*self._bias.given_predicates(), *rules.declared, *rules.clauses}
                self._known = set(map(show_predicate, own))
            self._suspects.update(p for p in new if meant_by(show_predicate(p), self._known))
        if not self._suspects:
            return self._suspects
        words = [struct.pack("q", predicate_word(suspect)) for suspect in self._suspects]
        likely = (each.facts for each in examples if any(word in each.facts for word in words))
        return self._suspects & predicates_in(b"".join(likely))
