"""The numbers that the two papers print. Their curves are not available as numbers."""

import itertools

from experiments.reproduce.studies import MULTIPLES, SAMPLE_SIZES


def _grid(*rows: tuple[float, ...]) -> dict[tuple[float, int], float]:
    cells = itertools.product(MULTIPLES, SAMPLE_SIZES)
    return dict(zip(cells, itertools.chain(*rows), strict=True))


# The TRENDI paper: tables 1 to 3, footnotes 6 and 7, and section 5.
GRID_SECONDS = _grid(
    (182, 344, 606, 1161), (175, 328, 670, 1264), (183, 333, 677, 1295), (3227, 3590, 6229, 15118)
)
GRID_LEAVES = _grid((76, 36, 19, 10), (81, 41, 21, 11), (83, 40, 21, 9.9), (68, 34, 15, 4.6))
SECONDS = {"TG": 31, "TG, longer": 294, "RIB": 5000, "KBR": 150_000, "TRENDI": 677}
T_VALUES = {("TRENDI", "TG"): 5.3, ("TRENDI", "RIB"): 7.1, ("KBR", "TRENDI"): 1.92}
STORED = {"TRENDI": 1200, "RIB": 730}
TG_LEAVES = 28
LEAVES_AT_STRICT_IMPROVEMENT = 4.5  # given as 4 to 5

# The TgR paper: section 4.2.
RANDOM_DRAWS = 0.0052
PRACTICE_WINS = {"TgR": 0.76, "TG": 0.56}
