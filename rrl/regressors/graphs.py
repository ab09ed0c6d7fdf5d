"""States as labelled hypergraphs, in which the names of objects and the order of facts are gone.

Each object is a vertex. Each fact or action is a link between its objects, labelled with a digest
of the rest: its predicate, its numbers, and those of its constants that the bias names.
"""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rrl.arrays import with_room
from rrl.compilation import Floats, Ints, int64, kernel, lean_kernel
from rrl.logic.bias import Bias
from rrl.logic.facts import END, Situation, ThisProcess, constant_word, predicate_of, symbols_from
from rrl.logic.machine import ARITY_BITS, MAX_ARITY, SYMBOL_LIMIT
from rrl.logic.syntax import NTH, is_list

# A link's columns. ROUGH_LABEL leaves out fractions; each range ends where the next link's starts.
LABEL, ROUGH_LABEL, MEMBERS, AMOUNTS = range(4)
# A state's columns: how many vertices it has, and where its facts and actions lie among the links.
VERTICES, FACTS, ACTIONS, LINKS_END = range(4)


class Graphs(NamedTuple):
    states: Ints
    links: Ints
    members: Ints  # vertices, numbered from 0 in each state
    places: Ints  # for each number, a digest of its predicate and argument place
    amounts: Floats  # the numbers themselves


@lean_kernel
def mix(digest: int, word: int) -> int:
    """One step of a 64-bit hash."""
    digest = (digest ^ (digest >> 31) ^ word) * 0x2545F4914F6CDD1D + 0x632BE59BD9B4E019
    return digest ^ (digest >> 29)


def _digest(value: object) -> int:
    """The same in every process, which the words of `facts` are not."""
    return int.from_bytes(hashlib.sha256(repr(value).encode()).digest()[:8], signed=True)


class GraphMaker:
    def __init__(self, bias: Bias) -> None:
        named = {constant_word(name): _digest(name) for name in bias.constants}
        self._constants = np.zeros(max(named, default=0) + 1, np.int64)
        self._constants[list(named)] = list(named.values())
        self._predicates, self._process = np.zeros(0, np.int64), ThisProcess()
        rules = bias.rules
        self._looks_into_lists = NTH in rules.built_in & rules.needed_by(rules.clauses)
        self._symbols_seen = 1

    def _name_new_lists(self) -> None:
        """If tests can tell two lists apart by their items, so must a graph."""
        if new := symbols_from(self._symbols_seen):
            self._constants = with_room(self._constants, self._symbols_seen + len(new))
            for word, symbol in enumerate(new, self._symbols_seen):
                if is_list(symbol):
                    self._constants[word] = _digest(symbol)
            self._symbols_seen += len(new)

    def graphs(self, situations: Sequence[Situation]) -> Graphs:
        if self._looks_into_lists:
            self._name_new_lists()
        parts = (part for each in situations for part in (each.facts + each.static, each.actions))
        words = np.frombuffer(END.join([*parts, b""]), np.int64)
        size = len(words) + 1
        out = Graphs(
            np.empty((len(situations), 4), np.int64),
            np.empty((size, 4), np.int64),
            np.empty(size, np.int64),
            np.empty(size, np.int64),
            np.empty(size),
        )
        while unknown := _link(words, self._predicates, self._constants, *out):
            known = (predicate_of(number << ARITY_BITS) for number in range(unknown + 1))
            self._predicates = np.array([_digest(predicate) for predicate in known], np.int64)
        return out

    def keys(self, situation: Situation) -> tuple[int, list[int]]:
        """A key for a state and one for each action, which renaming objects leaves as they are."""
        keys = np.empty(1 + situation.choices, np.int64)
        states, links, members, *_ = self.graphs([situation])
        _refine_colours(states[0], links, members, keys)
        state, *actions = keys.tolist()
        return state, actions


@kernel
def _link(
    words: Ints,
    predicates: Ints,
    constants: Ints,
    states: Ints,
    links: Ints,
    members: Ints,
    places: Ints,
    amounts: Floats,
) -> int:
    """Fills in the graphs. Returns 0, or the number of a predicate that has no digest yet."""
    size = 16
    while size < 2 * len(words):
        size *= 2
    table = np.zeros((size, 2), np.int64)  # (state and symbol, vertex)
    numbers = words.view(np.float64)
    at = link = member = amount = 0
    for number, state in enumerate(states):
        state[VERTICES], state[FACTS] = 0, link
        for end in range(ACTIONS, LINKS_END + 1):
            while words[at]:
                if words[at] >> ARITY_BITS >= len(predicates):
                    return int(words[at] >> ARITY_BITS)
                label = rough = predicate = predicates[words[at] >> ARITY_BITS]
                links[link, MEMBERS], links[link, AMOUNTS] = member, amount
                arity = words[at] & MAX_ARITY
                for place in range(arity):
                    word = exact = roughly = words[at + 1 + place]
                    if not 0 < word < SYMBOL_LIMIT:
                        value = numbers[at + 1 + place]
                        places[amount], amounts[amount] = mix(predicate, place), value
                        amount += 1
                        roughly = word if value == np.floor(value) else 2
                    elif word < len(constants) and constants[word]:
                        exact = roughly = constants[word]
                    else:
                        key = number * SYMBOL_LIMIT + word
                        slot = mix(key, size) & (size - 1)
                        while table[slot, 0] and table[slot, 0] != key:
                            slot = (slot + 1) & (size - 1)
                        if not table[slot, 0]:
                            table[slot, 0], table[slot, 1] = key, state[VERTICES]
                            state[VERTICES] += 1
                        members[member] = table[slot, 1]
                        member += 1
                        exact = roughly = 1
                    label, rough = mix(label, exact), mix(rough, roughly)
                links[link, LABEL], links[link, ROUGH_LABEL] = label + end, rough + end
                link += 1
                at += 1 + arity
            at += 1
            state[end] = link
    links[link, MEMBERS], links[link, AMOUNTS] = member, amount
    return 0


@lean_kernel
def _coloured(links: Ints, link: int, members: Ints, colours: Ints) -> int:
    digest = links[link, LABEL]
    for member in range(links[link, MEMBERS], links[link + 1, MEMBERS]):
        digest = mix(digest, colours[members[member]])
    return int64(digest)  # uncompiled, a plain int would never wrap round


@kernel
def _refine_colours(state: Ints, links: Ints, members: Ints, keys: Ints) -> None:
    """Weisfeiler and Leman's refinement, until a round tells no more vertices apart."""
    colours = np.zeros(state[VERTICES], np.int64)
    size = 16
    while size < 2 * len(colours):
        size *= 2
    before, kinds = -1, 0
    while kinds > before:
        refined, seen = colours.copy(), np.zeros(size, np.int64)
        keys[0] = 0
        for link in range(state[FACTS], state[ACTIONS]):
            digest = _coloured(links, link, members, colours)
            keys[0] += digest
            for place in range(links[link + 1, MEMBERS] - links[link, MEMBERS]):
                refined[members[links[link, MEMBERS] + place]] += mix(digest, place)
        colours, before, kinds = refined, kinds, 0
        for colour in colours:
            slot = colour & (size - 1)
            while seen[slot] and seen[slot] != colour | 1:
                slot = (slot + 1) & (size - 1)
            kinds += not seen[slot]
            seen[slot] = colour | 1
    for link in range(state[ACTIONS], state[LINKS_END]):
        digest = _coloured(links, link, members, colours)
        for member in range(links[link, MEMBERS], links[link + 1, MEMBERS]):
            for other in range(links[link, MEMBERS], member):  # go(a,a) is not go(a,b)
                digest = mix(digest, int(members[member] == members[other]))
        keys[0] += digest
        keys[1 + link - state[ACTIONS]] = digest
