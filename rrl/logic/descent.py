"""Sorts actions down a tree, and tries the candidate tests of the nodes on the way."""

from rrl.compilation import Flags, Ints, bare, int64, lean_kernel
from rrl.logic.machine import (
    CULPRIT,
    ENTRY,
    MAX_ARITY,
    NO_SUCH_ACTION,
    PACK_WORDS,
    PATH,
    STATUS,
    STEPS,
    TESTS,
    TIME,
    TURN,
    UNDECIDED,
    load_state,
    solve,
)

# The columns of a tree's node table, and how much `descend` reports.
TEST, YES, NO, PROBE = range(4)
LEAF_ONLY, WITH_PROBES, WITH_BYPASSES = range(3)


@lean_kernel
def _decide(memory: Ints, group: int) -> None:
    """Brings the outcomes of some packs up to date, by running them on each solution of a path.

    A group is `[path entry, path redo, the register that tells its time, packs, their addresses]`.
    """
    path, now = memory[group], memory[memory[group + 2]]
    listed, undecided = range(group + 4, group + 4 + memory[group + 3]), 0
    for place in listed:
        pack = memory[place]
        stale = memory[pack + TIME] != now or memory[pack + PATH] != path
        memory[pack + TIME], memory[pack + PATH], memory[pack + UNDECIDED] = now, path, stale
        if stale:
            undecided += 1
            for outcome in range(pack + PACK_WORDS, pack + PACK_WORDS + memory[pack + TESTS]):
                memory[outcome] = 0
    while undecided and not memory[STATUS] and solve(memory, path):
        for place in listed:
            pack = memory[place]
            if memory[pack + UNDECIDED] and not solve(memory, memory[pack + ENTRY]):
                memory[pack + UNDECIDED] = 0
                undecided -= 1
        path = memory[group + 1]


@lean_kernel
def _probe(memory: Ints, probe: int, truths: Flags) -> int:
    """Tries a node's candidate tests, and returns their number.

    A probe is `[tests, groups, the tests' outcome cells, the groups]`.
    """
    tests = memory[probe]
    group = probe + 2 + tests
    for _ in range(memory[probe + 1]):
        _decide(memory, group)
        group += 4 + memory[group + 3]
    for test in range(tests):
        truths[test] = memory[memory[probe + 2 + test]]
    return int(tests)


@lean_kernel
def _leaf_below(memory: Ints, nodes: Ints, node: int) -> int:
    while nodes[node, TEST]:
        node = nodes[node, YES if solve(memory, nodes[node, TEST]) else NO]
    return node


@lean_kernel
def descend(
    image: Ints,
    relation_of: Ints,
    words: Ints,
    roots: Ints,
    nodes: Ints,
    detail: int,
    visits: Ints,
    truths: Flags,
) -> int:
    """Sorts each action of each state down a tree.

    `words` holds, state after state, its facts, a zero, its actions and a zero. A row of `roots` is
    `[action's predicate, node, entry that binds the state's variables, cells of the arguments...]`.
    Each action fills a row of `visits` with its leaf and, for each node passed that has a probe,
    the node and its bypass: the leaf reached by its no-branch. The probes fill its row of `truths`.
    """
    memory = bare(image)
    at = int64(0)
    example = 0
    while at < len(words) and not memory[STATUS]:
        at = load_state(memory, relation_of, words, at)
        solve(memory, roots[0, 2])
        while words[at] and example < len(visits) and not memory[STATUS]:
            schema = 0
            while roots[schema, 0] != words[at]:
                schema += 1
                if schema == len(roots):
                    memory[CULPRIT] = words[at]
                    return NO_SUCH_ACTION
            arity = words[at] & MAX_ARITY
            for place in range(arity):
                memory[roots[schema, 3 + place]] = words[at + 1 + place]
            at += 1 + arity
            memory[TURN] += 1
            memory[STEPS] = 0
            node = roots[schema, 1]
            visit, truth = 1, int64(0)
            while detail != LEAF_ONLY:
                if nodes[node, PROBE]:
                    truth += _probe(memory, nodes[node, PROBE], truths[example, truth:])
                    visits[example, visit] = node
                    visit += 2
                if not nodes[node, TEST]:
                    break
                if solve(memory, nodes[node, TEST]):
                    if detail == WITH_BYPASSES:
                        visits[example, visit - 1] = _leaf_below(memory, nodes, nodes[node, NO])
                    node = nodes[node, YES]
                else:
                    node = nodes[node, NO]
            visits[example, 0] = _leaf_below(memory, nodes, node)
            example += 1
        if words[at]:
            break
        at += 1
    return int(memory[STATUS])
