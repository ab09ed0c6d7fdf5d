"""The compiled matcher: a small machine that runs queries over indexed facts.

Everything lies in one array of words: registers, then code with its cells and relation headers,
then the facts, static ones growing upwards and those of the current state downwards. Code needs no
stack: an instruction falls through on success and names the address to go to on failure, and a scan
keeps its cursor in its own words.
"""

import numpy as np

from rrl.compilation import Ints, bare, boolean, int64, lean_kernel

ARITY_BITS = 8  # a predicate's word is its number, then its arity in the low bits
MAX_ARITY = 2**ARITY_BITS - 1
SYMBOL_LIMIT = 2**32  # symbols lie strictly between 0 and this; other words are floats
MAX_STEPS = 10**9  # instructions run and rows tried, for one query or all tests on one action
SHORT_RELATION = 4  # up to this many rows, a scan beats building an index
LOW_HALF, GOLDEN = 2**32 - 1, 0x61C88647  # for Knuth's multiplicative hashing

# Registers. Address 0 holds FAIL, and ends every linked list.
STATUS, CULPRIT, LOW, HIGH, ARENA, SIZE, RELATIONS, ONE = range(1, 9)
EPOCH, TURN, INSERTED, STEPS, REGISTERS = range(9, 14)  # count states, actions, rows, steps
OK, OUT_OF_MEMORY, OUTPUT_FULL, NEWLY_CHANGING = range(4)  # the last three call for another try
DEFINED_BY_RULES, NO_SUCH_ACTION, TOO_SLOW = range(4, 7)

# A relation's header. Its rows, `[next row, own address, arguments...]`, hang from FIRST.
FIRST, LAST, COUNT, STATIC_LAST, STATIC_COUNT, CHANGING, VERSION = range(7)
DERIVE, PENDING, NEXT_RELATION, RELATION_WORDS = range(7, 11)
# A hash index. Its buckets are chains of `[next, row]`, so that one loop walks rows and chains.
INDEX_VERSION, INDEXED_LAST, INDEXED_COUNT, BUCKETS, BUCKET_MASK, INDEX_WORDS = range(6)
# A pack of tests. Their outcomes follow, which were worked out at some time below some path.
ENTRY, TESTS, TIME, PATH, UNDECIDED, PACK_WORDS = range(6)

# Instructions, and the words that follow each. Operands are the addresses of cells.
FAIL = 0
SUCCEED = 1
SCAN = 2  # relation, index; always followed by NEXT
NEXT = 3  # fail, cursor, keys, outputs, then (offset in the row, cell) for each of these
SAME, DIFFERENT, LESS, AT_MOST = range(4, 8)  # fail, left, right
MOVE = 8  # target, source
JUMP = 9  # address
JUMP_VIA = 10  # cell
IF_ANY_ZERO = 11  # address, first cell, end of the cells
INSERT = 12  # relation, arity, cells
ADD, SUBTRACT, MULTIPLY, DIVIDE = range(13, 17)  # fail, left, right, target
QUOTIENT, MODULO, MINIMUM, MAXIMUM = range(17, 21)  # the same
REPLACE = 21  # a NEXT, the offset in the row that it has found, cell


@lean_kernel
def _allocate(memory: Ints, relation: int, words: int) -> int:
    """Room that lasts as long as the relation's rows do, or 0."""
    if memory[LOW] + words > memory[HIGH]:
        memory[STATUS] = OUT_OF_MEMORY
        return 0
    if relation and memory[relation + CHANGING]:
        memory[HIGH] -= words
        return int(memory[HIGH])
    memory[LOW] += words
    return int(memory[LOW] - words)


@lean_kernel
def _append(memory: Ints, relation: int, row: int) -> None:
    memory[row] = 0
    memory[row + 1] = row
    memory[memory[relation + LAST]] = row
    memory[relation + LAST] = row
    memory[relation + COUNT] += 1


@lean_kernel
def _mix(digest: int, word: int) -> int:
    """Symbols differ in their low bits and numbers in their high ones. Nothing overflows."""
    scrambled = (word >> 32 & LOW_HALF) * GOLDEN >> 27
    return digest * GOLDEN + scrambled + (word & LOW_HALF) & LOW_HALF


@lean_kernel
def _update_index(memory: Ints, relation: int, index: int, keys: int, key_count: int) -> bool:
    """Adds the rows that are new, and starts afresh when the index is stale or crowded."""
    count = memory[relation + COUNT]
    stale = memory[index + INDEX_VERSION] != memory[relation + VERSION]
    if stale or count > memory[index + BUCKET_MASK]:
        size = 16
        while size < 2 * count:
            size *= 2
        buckets = _allocate(memory, relation, size)
        if not buckets:
            return False
        for bucket in range(buckets, buckets + size):
            memory[bucket] = 0
        memory[index + INDEX_VERSION] = memory[relation + VERSION]
        memory[index + INDEXED_LAST] = relation + FIRST
        memory[index + INDEXED_COUNT] = 0
        memory[index + BUCKETS] = buckets
        memory[index + BUCKET_MASK] = size - 1
    link = _allocate(memory, relation, 2 * (count - memory[index + INDEXED_COUNT]))
    if not link:
        return False
    row = memory[memory[index + INDEXED_LAST]]
    while row:
        digest = 0
        for key in range(key_count):
            digest = _mix(digest, memory[row + memory[keys + 2 * key]])
        bucket = memory[index + BUCKETS] + (digest & memory[index + BUCKET_MASK])
        memory[link] = memory[bucket]
        memory[link + 1] = row
        memory[bucket] = link
        link += 2
        row = memory[row]
    memory[index + INDEXED_LAST] = memory[relation + LAST]
    memory[index + INDEXED_COUNT] = count
    return True


@lean_kernel
def _number(word: int) -> float:
    return np.nan if 0 < word < SYMBOL_LIMIT else float(np.int64(word).view(np.float64))


@lean_kernel
def _calculate(operation: int, left: float, right: float) -> float:
    """NaN where Prolog would raise an error."""
    if operation == ADD:
        return left + right
    if operation == SUBTRACT:
        return left - right
    if operation == MULTIPLY:
        return left * right
    if operation == MINIMUM:
        return float(np.minimum(left, right))
    if operation == MAXIMUM:
        return float(np.maximum(left, right))
    if right == 0:
        return np.nan
    if operation == MODULO:
        return left % right
    return left / right if operation == DIVIDE else float(np.trunc(left / right))


@lean_kernel
def solve(memory: Ints, at: int) -> bool:
    """Runs the code at an address up to its next solution."""
    steps = memory[STEPS]
    while True:
        steps += 1
        operation = memory[at]
        if operation == SCAN:
            relation, index = memory[at + 1], memory[at + 2]
            if memory[relation + PENDING]:
                memory[memory[relation + PENDING] - 1] = at  # the rules come back here
                at = memory[relation + PENDING]
                continue
            at += 3
            operation = NEXT
            cursor = relation + FIRST
            if index and memory[relation + COUNT] > SHORT_RELATION:
                if (
                    memory[index + INDEX_VERSION] != memory[relation + VERSION]
                    or memory[index + INDEXED_COUNT] != memory[relation + COUNT]
                ) and not _update_index(memory, relation, index, at + 5, memory[at + 3]):
                    return False
                digest = 0
                for key in range(memory[at + 3]):
                    digest = _mix(digest, memory[memory[at + 6 + 2 * key]])
                cursor = memory[index + BUCKETS] + (digest & memory[index + BUCKET_MASK])
            memory[at + 2] = cursor
        if operation == NEXT:
            outputs = at + 5 + 2 * memory[at + 3]
            cursor = memory[at + 2]
            row = 0
            while memory[cursor] and not row:
                steps += 1
                cursor = memory[cursor]
                row = memory[cursor + 1]
                key = at + 5
                while key < outputs:
                    if memory[row + memory[key]] != memory[memory[key + 1]]:
                        row = 0
                        break
                    key += 2
            memory[at + 2] = cursor
            if row:
                at = outputs + 2 * memory[at + 4]
                while outputs < at:
                    memory[memory[outputs + 1]] = memory[row + memory[outputs]]
                    outputs += 2
            elif steps > MAX_STEPS:
                memory[STATUS], memory[STEPS] = TOO_SLOW, steps
                return False
            else:
                at = memory[at + 1]
        elif operation <= SUCCEED:
            memory[STEPS] = steps
            return bool(operation == SUCCEED)
        elif operation <= AT_MOST:
            left, right = memory[memory[at + 2]], memory[memory[at + 3]]
            if operation <= DIFFERENT:
                holds = (left == right) == (operation == SAME)
            elif operation == LESS:
                holds = _number(left) < _number(right)
            else:
                holds = _number(left) <= _number(right)
            at = at + 4 if holds else memory[at + 1]
        elif operation == MOVE:
            memory[memory[at + 1]] = memory[memory[at + 2]]
            at += 3
        elif operation == JUMP:
            at = memory[at + 1]
        elif operation == JUMP_VIA:
            if steps > MAX_STEPS:  # choices among comparisons can multiply without any lookup
                memory[STATUS], memory[STEPS] = TOO_SLOW, steps
                return False
            at = memory[memory[at + 1]]
        elif operation == IF_ANY_ZERO:
            cell = memory[at + 2]
            while cell < memory[at + 3] and memory[cell]:
                cell += 1
            at = memory[at + 1] if cell < memory[at + 3] else at + 4
        elif operation == INSERT:
            relation, arity = memory[at + 1], memory[at + 2]
            row = _allocate(memory, relation, 2 + arity)
            if not row:
                return False
            for column in range(arity):
                memory[row + 2 + column] = memory[memory[at + 3 + column]]
            _append(memory, relation, row)
            memory[INSERTED] += 1
            at += 3 + arity
        elif operation == REPLACE:
            row = memory[memory[memory[at + 1] + 2] + 1]
            memory[row + memory[at + 2]] = memory[memory[at + 3]]
            memory[INSERTED] += 1
            at += 4
        else:
            left, right = memory[memory[at + 2]], memory[memory[at + 3]]
            value = _calculate(operation, _number(left), _number(right))
            if np.isfinite(value):
                word = np.float64(value).view(np.int64)
                memory[memory[at + 4]] = word if abs(value) > 1e-300 else 0
                at += 5
            else:
                at = memory[at + 1]


@lean_kernel
def _load(memory: Ints, relation_of: Ints, words: Ints, at: int, static: bool) -> int:
    """Adds packed facts up to a zero word or the end, and returns the place after it."""
    while at < len(words) and words[at]:
        predicate, arity = words[at] >> ARITY_BITS, words[at] & MAX_ARITY
        relation = relation_of[predicate] if predicate < len(relation_of) else 0
        if relation < 0:
            memory[STATUS], memory[CULPRIT] = DEFINED_BY_RULES, words[at]
        elif relation:
            if not static and not memory[relation + CHANGING]:
                memory[relation + CHANGING] = 1
                memory[STATUS] = NEWLY_CHANGING
            row = _allocate(memory, 0 if static else relation, 2 + arity)
            if row:
                for column in range(arity):
                    memory[row + 2 + column] = words[at + 1 + column]
                _append(memory, relation, row)
        at += 1 + arity
    return at + 1


@lean_kernel
def _rewind(memory: Ints, everything: bool) -> None:
    """Forgets the current state's facts and what followed from them; or the static ones too."""
    memory[EPOCH] += 1
    memory[STEPS] = 0
    memory[HIGH] = memory[SIZE]
    relation = memory[RELATIONS]
    while relation:
        if everything:
            memory[relation + STATIC_LAST] = relation + FIRST
            memory[relation + STATIC_COUNT] = 0
        if everything or memory[relation + CHANGING]:
            memory[relation + LAST] = memory[relation + STATIC_LAST]
            memory[relation + COUNT] = memory[relation + STATIC_COUNT]
            memory[memory[relation + LAST]] = 0
            memory[relation + VERSION] = memory[EPOCH]
            memory[relation + PENDING] = memory[relation + DERIVE]
        relation = memory[relation + NEXT_RELATION]


@lean_kernel
def load_static(image: Ints, relation_of: Ints, words: Ints) -> int:
    memory = bare(image)
    memory[STATUS], memory[SIZE] = OK, len(image)
    memory[LOW] = memory[ARENA]
    _rewind(memory, boolean(True))
    _load(memory, relation_of, words, int64(0), boolean(True))
    relation = memory[RELATIONS]
    while relation:
        memory[relation + STATIC_LAST] = memory[relation + LAST]
        memory[relation + STATIC_COUNT] = memory[relation + COUNT]
        relation = memory[relation + NEXT_RELATION]
    return int(memory[STATUS])


@lean_kernel
def load_state(memory: Ints, relation_of: Ints, words: Ints, at: int) -> int:
    _rewind(memory, boolean(False))
    return _load(memory, relation_of, words, at, boolean(False))


@lean_kernel
def answer(image: Ints, relation_of: Ints, words: Ints, queries: Ints, out: Ints) -> int:
    """Writes the solutions of some queries in one state.

    `words` is the state's facts, a zero, and a fact that holds the inputs. A query is the address
    of `[entry, redo, inputs, outputs, their cells...]`. `out` opens with where each one's rows end.
    """
    memory = bare(image)
    given = load_state(memory, relation_of, words, int64(0)) + 1
    end = len(queries)
    for number, query in enumerate(queries):
        inputs, outputs = memory[query + 2], memory[query + 3]
        for place in range(min(inputs, len(words) - given)):
            memory[memory[query + 4 + place]] = words[given + place]
        at, memory[STEPS] = memory[query], 0
        while not memory[STATUS] and solve(memory, at):
            if end + outputs > len(out):
                return OUTPUT_FULL
            for place in range(outputs):
                out[end + place] = memory[memory[query + 4 + inputs + place]]
            end += outputs
            at = memory[query + 1]
        out[number] = end
    return int(memory[STATUS])
