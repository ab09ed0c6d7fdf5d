"""The distance between two moves in the blocks world (TRENDI paper, section 4.2).

Each block is labelled with its roles (moved, destination, A, B), and all others alike. The distance
is a penalty for each coincidence of roles that holds in one example only, plus the least total edit
distance over matchings of the stacks, where an unmatched stack costs its length.

A point is `[stacks, coincidences, blocks, skyline, the stacks' codes in rising order]`. A code
holds a stack's height, the levels of A and B in it (or 0) and the role of its top block, in 16 bits
each. The skyline has a bit for each place of a grid, 8 wide and 7 high, that the stacks fill when
sorted by height. An edit changes at most one bit, which gives a quick lower bound on the distance.
"""

from collections.abc import Sequence
from importlib.resources import files

import numpy as np

from rrl.compilation import Floats, Ints, kernel, lean_kernel
from rrl.errors import InputError
from rrl.logic.facts import Situation, ThisProcess, constant_word, join_situations, predicate_word
from rrl.logic.machine import MAX_ARITY
from rrl.logic.terms import Term

STACKS, COINCIDENCES, BLOCKS, SKYLINE, CODES = range(5)
LEVEL = 0xFFFF
A_SHIFT, B_SHIFT, TOP_SHIFT = 16, 32, 48
MOVED, DESTINATION, GOAL_A, GOAL_B = 1, 2, 4, 8
MEMO_SIZE = 2**16


class BlocksDistance:
    prolog_file = files(__package__) / "distance.pl"

    def __init__(self, penalty: float) -> None:
        self.penalty, self._process = penalty, ThisProcess()
        predicates = [("on", 2), ("goal_a", 1), ("goal_b", 1), ("move", 2)]
        self._words = np.array([*map(predicate_word, predicates), constant_word("floor")])
        self._memo = np.zeros((MEMO_SIZE, 3), np.int64)
        self._no_handicaps = np.zeros(0)
        self._make_room(8, 16)

    def prolog_settings(self) -> list[Term]:
        return [Term("mismatch_penalty", (self.penalty,))]

    def _make_room(self, stacks: int, blocks: int) -> None:
        self._room = stacks, blocks
        self._gains = np.zeros((stacks + 1, stacks + 1), np.int64)
        self._scratch = np.zeros((9, max(stacks, blocks) + 1), np.int64)

    def points(self, situations: Sequence[Situation]) -> Ints:
        words = np.frombuffer(join_situations(situations), np.int64)
        count = sum([situation.choices for situation in situations])
        stacks, blocks = self._room
        while True:
            points = np.zeros((count, CODES + stacks), np.int64)
            stacks, blocks = _describe(words, self._words, points)
            if not 0 <= blocks <= LEVEL:
                raise InputError("these facts and actions are not those of a blocks world")
            if stacks > self._room[0] or blocks > self._room[1]:
                self._make_room(max(stacks, self._room[0]), max(blocks, self._room[1]))
            if CODES + stacks <= points.shape[1]:
                return points

    def distances(self, queries: Ints, stored: Ints, handicaps: Floats | None = None) -> Floats:
        out = np.empty((len(queries), len(stored)))
        handicaps = self._no_handicaps if handicaps is None else handicaps
        _distances(
            queries, stored, handicaps, self.penalty, self._memo, self._gains, self._scratch, out
        )
        return out


@lean_kernel
def _place(values: Ints, count: int, wanted: int) -> int:
    for place in range(count):
        if values[place] == wanted:
            return place
    return -1


@lean_kernel
def _skyline(codes: Ints) -> int:
    skyline = 0
    for level in range(7):
        reaching = 0
        for code in codes:
            reaching += code & LEVEL > level
        skyline |= (1 << min(reaching, 8)) - 1 << 8 * level
    return skyline


@kernel
def _describe(words: Ints, known: Ints, points: Ints) -> tuple[int, int]:
    """Fills in the points, as far as they fit. Returns the most stacks and blocks met, or -1s."""
    on, goal_a, goal_b, move, floor = known[0], known[1], known[2], known[3], known[4]
    scratch = np.empty((4, len(words) // 3 + 1), np.int64)
    uppers, lowers, tops, codes = scratch[0], scratch[1], scratch[2], scratch[3]
    at = example = most_stacks = most_blocks = 0
    while at < len(words):
        blocks = stacks = a = b = 0
        while words[at]:
            if words[at] == on:
                uppers[blocks], lowers[blocks] = words[at + 1], words[at + 2]
                blocks += 1
            a = words[at + 1] if words[at] == goal_a else a
            b = words[at + 1] if words[at] == goal_b else b
            at += 1 + (words[at] & MAX_ARITY)
        at += 1
        stacked = 0
        for bottom in range(blocks):
            if lowers[bottom] == floor:
                code, place = 0, bottom
                while place >= 0 and stacked <= blocks:
                    tops[stacks] = uppers[place]
                    code += 1
                    stacked += 1
                    code |= (code & LEVEL) << A_SHIFT if tops[stacks] == a else 0
                    code |= (code & LEVEL) << B_SHIFT if tops[stacks] == b else 0
                    place = _place(lowers, blocks, tops[stacks])
                codes[stacks] = code
                stacks += 1
        most_stacks, most_blocks = max(most_stacks, stacks), max(most_blocks, blocks)
        skyline = _skyline(codes[:stacks])
        while words[at]:
            if words[at] != move or stacked != blocks or example == len(points):
                return -1, -1
            moved, target, point = words[at + 1], words[at + 2], points[example]
            point[STACKS], point[BLOCKS], point[SKYLINE] = stacks, blocks, skyline
            point[COINCIDENCES] = (moved == a) + 2 * (moved == b) + 4 * (target == floor)
            point[COINCIDENCES] += 8 * (target == a) + 16 * (target == b)
            for stack in range(min(stacks, len(point) - CODES)):
                role = MOVED * (tops[stack] == moved) + DESTINATION * (tops[stack] == target)
                code, place = codes[stack] | role << TOP_SHIFT, CODES + stack
                while place > CODES and point[place - 1] > code:
                    point[place] = point[place - 1]
                    place -= 1
                point[place] = code
            at += 3
            example += 1
        at += 1
    return most_stacks, most_blocks


@lean_kernel
def _label(code: int, level: int) -> int:
    roles = GOAL_A * (code >> A_SHIFT & LEVEL == level) + GOAL_B * (
        code >> B_SHIFT & LEVEL == level
    )
    return roles + (code >> TOP_SHIFT if code & LEVEL == level else 0)


@lean_kernel
def _edit_distance(first: int, second: int, row: Ints) -> int:
    """Wagner and Fischer's algorithm."""
    height = second & LEVEL
    for level in range(height + 1):
        row[level] = level
    for own in range(1, (first & LEVEL) + 1):
        diagonal, row[0] = row[0], own
        for other in range(1, height + 1):
            swapped = diagonal + (_label(first, own) != _label(second, other))
            diagonal = row[other]
            row[other] = min(swapped, min(diagonal, row[other - 1]) + 1)
    return int(row[height])


@lean_kernel
def _best_matching(gains: Ints, rows: int, columns: int, scratch: Ints) -> int:
    """The Hungarian method, on `gains[1:, 1:]` with no more rows than columns."""
    row_price, price, row_of, slack = scratch[0], scratch[1], scratch[2], scratch[3]
    came_from, visited = scratch[4], scratch[5]
    for column in range(columns + 1):
        row_price[column] = price[column] = row_of[column] = 0
    for row in range(1, rows + 1):
        row_of[0], current = row, 0
        for column in range(columns + 1):
            slack[column], visited[column] = 2**40, 0
        while row_of[current]:
            visited[current] = 1
            holder, step, nearest = row_of[current], 2**40, 0
            for column in range(1, columns + 1):
                if not visited[column]:
                    cost = -gains[holder, column] - row_price[holder] - price[column]
                    if cost < slack[column]:
                        slack[column], came_from[column] = cost, current
                    if slack[column] < step:
                        step, nearest = slack[column], column
            for column in range(columns + 1):
                if visited[column]:
                    row_price[row_of[column]] += step
                    price[column] -= step
                else:
                    slack[column] -= step
            current = nearest
        while current:
            row_of[current] = row_of[came_from[current]]
            current = came_from[current]
    return int(price[0])


@lean_kernel
def _digest(code: int) -> int:
    """Different for all stacks of up to 11 blocks."""
    height, a, b = code & LEVEL, code >> A_SHIFT & LEVEL, code >> B_SHIFT & LEVEL
    return (((code >> TOP_SHIFT) * 12 + b) * 12 + a) * 12 + height


@lean_kernel
def _bits_set(word: int) -> int:
    """The compiler makes one instruction of this loop."""
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count


@lean_kernel
def _stack_distance(
    first: Ints, second: Ints, enough: float, memo: Ints, gains: Ints, scratch: Ints
) -> int:
    """Starts from all stacks unmatched, and subtracts what the best matching gains. A distance
    that reaches `enough` may come out too low, but not below that."""
    if first[STACKS] > second[STACKS]:
        first, second = second, first
    rows, columns = first[STACKS], second[STACKS]
    greedy_gain, taken, clash = 0, 0, columns > 62
    for row in range(rows):
        own = first[CODES + row]
        most, favourite = 0, 0
        for column in range(columns):
            other = second[CODES + column]
            slot = (_digest(own) * 40503 + _digest(other)) & (MEMO_SIZE - 1)
            if memo[slot, 0] != own or memo[slot, 1] != other:
                memo[slot, 0], memo[slot, 1] = own, other
                lengths = (own & LEVEL) + (other & LEVEL)
                memo[slot, 2] = lengths - _edit_distance(own, other, scratch[6])
            gain = gains[row + 1, column + 1] = memo[slot, 2]
            if gain > most or (gain == most and taken & favourite):
                most, favourite = gain, 1 << min(column, 62)
        greedy_gain += most
        clash = clash or taken & favourite != 0
        taken |= favourite
    blocks = int(first[BLOCKS] + second[BLOCKS])
    if clash and blocks - greedy_gain < enough:
        return blocks - _best_matching(gains, rows, columns, scratch)
    return blocks - greedy_gain


@lean_kernel
def _distances(
    queries: Ints,
    stored: Ints,
    handicaps: Floats,
    penalty: float,
    memo: Ints,
    gains: Ints,
    scratch: Ints,
    out: Floats,
) -> None:
    """With handicaps, starts from the point that the lower bound favours."""
    for number in range(len(queries)):
        query, row = queries[number], out[number]
        favourite, lowest = 0, np.inf
        for place in range(len(handicaps)):
            mismatches = _bits_set(query[COINCIDENCES] ^ stored[place, COINCIDENCES])
            size_gap = abs(query[BLOCKS] - stored[place, BLOCKS])
            edits = max(size_gap, _bits_set(query[SKYLINE] ^ stored[place, SKYLINE]))
            row[place] = penalty * mismatches + edits + handicaps[place]
            if row[place] < lowest:
                favourite, lowest = place, row[place]
        least = np.inf
        for turn in range(len(stored)):
            place = favourite if turn == 0 else 0 if turn == favourite else turn
            if len(handicaps) and row[place] >= least:
                row[place] = np.inf
                continue
            roles = penalty * _bits_set(query[COINCIDENCES] ^ stored[place, COINCIDENCES])
            enough = least - roles - handicaps[place] if len(handicaps) else np.inf
            edits = _stack_distance(query, stored[place], enough, memo, gains, scratch)
            row[place] = roles + edits if edits < enough else np.inf
            if len(handicaps):
                least = min(least, row[place] + handicaps[place])
