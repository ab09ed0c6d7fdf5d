"""Several facts in a row, from an action's object to a property or to another object in scope.

No shorter part of such a chain need tell anything, so no greedy search would build it.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rrl.features.relations import Relation
from rrl.features.survey import Survey

MAX_LINKS = 3
MAX_CHAINS = 250  # in all; a length that would pass this is left out whole


class _Chain(NamedTuple):
    literals: tuple[str, ...]
    kind: str  # of the object at its end

    @property
    def end(self) -> str:
        return f"Link{len(self.literals)}" if self.literals else "+Start"

    def then(self, link: Relation, end: str = "") -> _Chain:
        literal = link(self.end, end or f"-Link{len(self.literals) + 1}")
        return _Chain((*self.literals, literal), link.types[1])


def offer_chains(survey: Survey) -> None:
    in_scope = {kind for it in survey.actions + survey.roots for kind in it.types}
    links = [
        link
        for view in survey.views
        if len(view.types) == 2 and survey.numeric.isdisjoint(view.types)
        if view not in survey.singles
        for link in survey.writer.distinct([view, view.onto(1, 0)])
    ]
    properties = [it for it in survey.views if len(it.types) == 1]

    def longer(chain: _Chain) -> Iterator[Relation]:
        return (link for link in links if link.types[0] == chain.kind)

    def templates(chain: _Chain) -> Iterator[tuple[str, ...]]:
        for test in (it(chain.end) for it in properties if it.types == (chain.kind,)):
            yield from ((*chain.literals, sign + test) for sign in ("", "\\+ "))
        if len(chain.literals) < MAX_LINKS:
            closing = (link for link in longer(chain) if link.types[1] in in_scope)
            yield from (chain.then(link, "+End").literals for link in closing)

    chains, room = [_Chain((), kind) for kind in survey.chosen], MAX_CHAINS
    for length in range(1, MAX_LINKS + 1):
        chains = [chain.then(link) for chain in chains for link in longer(chain)]
        found = [it for chain in chains for it in templates(chain)] if length > 1 else []
        if (room := room - len(found)) < 0:
            return
        for literals in found:
            survey.writer.mode(", ".join(literals))
