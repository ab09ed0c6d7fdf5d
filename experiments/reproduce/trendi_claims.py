"""The testable claims of the TRENDI paper, in our words."""

import math
from collections.abc import Callable
from functools import partial

from experiments.reproduce import published
from experiments.reproduce.measures import early, largest_jump
from experiments.reproduce.studies import MAIN_ONLY, MULTIPLES, ONCE, Studies
from experiments.reproduce.verdicts import (
    NEAR,
    Claim,
    Finding,
    ahead,
    alike,
    at_least,
    every,
    more,
    near,
    ratio_within,
    varies_more,
)
from rrl.storage.results import Values

PARENTS = ("TG", "RIB")
PAPERS_ALPHA = 0.001


def _at_each_variance(s: Studies, test: Callable[[float], Finding]) -> Finding:
    return every({f"M×{m}": test(m) for m in MULTIPLES})


def _against_parents(test: Callable[[str], Finding]) -> Finding:
    return every({parent: test(parent) for parent in PARENTS})


def _delay(s: Studies, multiple: float) -> Values:
    """The area that a large sample size loses."""
    return s.grid(multiple, 25).area() - s.grid(multiple, 200).area()


def _leaves(s: Studies, multiple: float, sample_size: int = 100) -> Values:
    return s.grid(multiple, sample_size).final("leaves")


def _seconds(s: Studies, multiple: float, sample_size: int = 100) -> Values:
    return s.grid(multiple, sample_size).cpu_seconds


def _table_2(s: Studies) -> Finding:
    cells = published.GRID_LEAVES.items()
    return every({f"M×{m}, size {n}": near(_leaves(s, m, n), count) for (m, n), count in cells})


def _stored(s: Studies, learner: str) -> Values:
    return s.on_ab(learner).final("stored_examples")


_BACKGROUND = [
    Claim(
        "early-lead",
        "abstract",
        "TRENDI does better than its parents early in a run (early score).",
        lambda s: _against_parents(lambda p: more(early(s.on_ab("TRENDI")), early(s.on_ab(p)))),
    ),
    Claim(
        "rib-steadier",
        "1",
        "A tree learner is more erratic than an instance-based one (largest jump, TG and RIB).",
        lambda s: more(largest_jump(s.on_ab("TG")), largest_jump(s.on_ab("RIB"))),
    ),
    Claim(
        "rib-stable",
        "2.2",
        "A slight change of M hardly affects RIB (final score at 0.12 and at 0.1).",
        lambda s: alike(s.rib(0.12).final(), s.rib(0.1).final()),
        forms=MAIN_ONLY,
    ),
    Claim(
        "rib-unstack",
        "4",
        "RIB alone solves unstack with ease (final score).",
        lambda s: at_least(s.stack("RIB", "unstack").final()),
    ),
    Claim(
        "on-ab-hardest",
        "5.1",
        "The earlier regressors find on(A,B) harder than stack (score after 500 episodes).",
        lambda s: every(
            {n: more(s.stack(n).final(), s.on_ab(n).at(s.step(500))) for n in (*PARENTS, "KBR")}
        ),
    ),
]

_of_parameters = partial(Claim, forms=MAIN_ONLY)

_PARAMETERS = [
    _of_parameters(
        "size-slows",
        "5.1",
        "At every M, a larger sample size slows learning (area at sizes 25 and 200).",
        lambda s: _at_each_variance(s, lambda m: more(s.grid(m, 25).area(), s.grid(m, 200).area())),
    ),
    _of_parameters(
        "size-slows-low-m",
        "5.1",
        "That delay is greatest at a low M (area lost at M×1 and at M×4).",
        lambda s: more(_delay(s, 1), _delay(s, 4)),
    ),
    _of_parameters(
        "size-costs",
        "5.1",
        "A larger sample size takes more time (CPU seconds at sizes 200 and 25).",
        lambda s: _at_each_variance(s, lambda m: more(_seconds(s, m, 200), _seconds(s, m, 25))),
    ),
    _of_parameters(
        "size-shrinks",
        "5.1",
        "A larger sample size gives a smaller tree (leaves at sizes 25 and 200).",
        lambda s: _at_each_variance(s, lambda m: more(_leaves(s, m, 25), _leaves(s, m, 200))),
    ),
    _of_parameters(
        "m-helps",
        "5.1",
        "Less example selection gives a better policy (final score at M×2 and M×1).",
        lambda s: more(s.grid(2, 100).final(), s.grid(1, 100).final()),
    ),
    _of_parameters(
        "m-costs",
        "5.1",
        "It also takes longer (CPU seconds at M×2 and M×1).",
        lambda s: more(_seconds(s, 2), _seconds(s, 1)),
    ),
    _of_parameters(
        "m-grows",
        "5.1",
        "It tends to give a larger tree (leaves at M×2 and M×1).",
        lambda s: ahead(_leaves(s, 2), _leaves(s, 1)),
    ),
    _of_parameters(
        "m2-suffices",
        "5.1",
        "M×2 is as good as M×4 (final score).",
        lambda s: alike(s.grid(2, 100).final(), s.grid(4, 100).final()),
    ),
    _of_parameters(
        "m2-cheap",
        "5.1",
        "M×2 takes little longer than M×1 (CPU seconds).",
        lambda s: ratio_within(_seconds(s, 2), _seconds(s, 1), 0, NEAR),
    ),
    _of_parameters(
        "m4-costly",
        "5.1",
        "M×4 takes far longer than M×2 (CPU seconds; 9.2 times in table 1).",
        lambda s: ratio_within(_seconds(s, 4), _seconds(s, 2), NEAR, math.inf),
    ),
    _of_parameters(
        "m4-times-vary",
        "5.1",
        "Run times vary widely at M×4 (against M×2; the paper saw 624 to nearly 20,000 seconds).",
        lambda s: varies_more(_seconds(s, 4), _seconds(s, 2)),
    ),
    _of_parameters(
        "m4-shrinks",
        "5.1",
        "The trees are smaller again at M×4 (leaves at M×2 and M×4).",
        lambda s: ahead(_leaves(s, 2), _leaves(s, 4)),
    ),
    _of_parameters(
        "m4-trees-vary",
        "5.1",
        "Tree sizes vary widely at M×4 (leaves, against M×2; the paper saw 4 to 23).",
        lambda s: varies_more(_leaves(s, 4), _leaves(s, 2)),
    ),
    _of_parameters(
        "m4-small-trees-slow",
        "5.1",
        "At M×4 the runs with small trees are the slow ones (CPU seconds of each half).",
        lambda s: more(*_seconds(s, 4)[_leaves(s, 4).argsort(kind="stable")].reshape(2, -1)),
    ),
    _of_parameters(
        "m4-slow-start",
        "5.1",
        "At a small sample size, a high M slows the start (early score at M×1 and M×4, size 25).",
        lambda s: more(early(s.grid(1, 25)), early(s.grid(4, 25))),
    ),
    _of_parameters("table-2", "5.1", "The trees have the sizes of table 2.", _table_2),
    _of_parameters(
        "tg-leaves",
        "5.1",
        "TG ends with 28 leaves at a sample size of 200.",
        lambda s: near(s.on_ab("TG").final("leaves"), published.TG_LEAVES),
        forms=ONCE,
    ),
    _of_parameters(
        "b-near-one",
        "5.1",
        "A factor b very near 1 changes little (final score at 0.99 and 1).",
        lambda s: alike(s.improvement(0.99).final(), s.improvement(1.0).final()),
    ),
    _of_parameters(
        "b-stops-growth",
        "5.1",
        "At b = 0.95 the tree has only 4 or 5 leaves.",
        lambda s: near(s.improvement(0.95).final("leaves"), published.LEAVES_AT_STRICT_IMPROVEMENT),
    ),
    _of_parameters(
        "b-below-rib",
        "5.1",
        "RIB then beats TRENDI (final score).",
        lambda s: more(s.on_ab("RIB").final(), s.improvement(0.95).final()),
    ),
    _of_parameters(
        "b-one-best",
        "5.1",
        "Asking for any improvement at all is best (final score at b = 1 and 0.95).",
        lambda s: more(s.improvement(1.0).final(), s.improvement(0.95).final()),
    ),
]

_COMPARISONS = [
    Claim(
        "beats-tg",
        "5.2",
        "TRENDI beats TG on on(A,B) at the 0.001 level (final score; the paper's t is 5.3).",
        lambda s: more(s.on_ab("TRENDI").final(), s.on_ab("TG").final(), PAPERS_ALPHA),
    ),
    Claim(
        "beats-rib",
        "5.2",
        "TRENDI beats RIB on on(A,B) at the 0.001 level (final score; the paper's t is 7.1).",
        lambda s: more(s.on_ab("TRENDI").final(), s.on_ab("RIB").final(), PAPERS_ALPHA),
    ),
    Claim(
        "beats-longer-tg",
        "5.2",
        "TRENDI still beats a TG that has five times the episodes (final score).",
        lambda s: more(s.on_ab("TRENDI").final(), s.on_ab("TG, longer").final()),
    ),
    Claim(
        "stored-examples",
        "5.2",
        "TRENDI stores about 1,200 examples, and RIB about 730.",
        lambda s: every({n: near(_stored(s, n), count) for n, count in published.STORED.items()}),
    ),
    Claim(
        "stores-more",
        "5.2",
        "TRENDI stores more examples than RIB.",
        lambda s: more(_stored(s, "TRENDI"), _stored(s, "RIB")),
    ),
    Claim(
        "faster-than-rib",
        "5.2",
        "RIB takes far longer than TRENDI (CPU seconds; 7.4 times in table 3).",
        lambda s: ratio_within(
            s.on_ab("RIB").cpu_seconds, s.on_ab("TRENDI").cpu_seconds, NEAR, math.inf
        ),
    ),
    Claim(
        "slower-than-tg",
        "5.2, 6",
        "TRENDI is clearly slower than TG, yet comparable (CPU seconds; up to table 3's 22 times).",
        lambda s: ratio_within(
            s.on_ab("TRENDI").cpu_seconds,
            s.on_ab("TG").cpu_seconds,
            NEAR,
            published.SECONDS["TRENDI"] / published.SECONDS["TG"],
        ),
    ),
    Claim(
        "kbr-ahead",
        "5.2",
        "KBR gains more from each episode than TRENDI (area).",
        lambda s: ahead(s.on_ab("KBR").area(), s.on_ab("TRENDI").area()),
    ),
    Claim(
        "kbr-close",
        "5.2, 6",
        "KBR's lead over TRENDI is small (final score; the paper's t is 1.92).",
        lambda s: alike(s.on_ab("KBR").final(), s.on_ab("TRENDI").final()),
    ),
    Claim(
        "kbr-slow",
        "5.2, 6",
        "KBR takes far longer than TRENDI (CPU seconds; 222 times in table 3).",
        lambda s: ratio_within(
            s.on_ab("KBR").cpu_seconds, s.on_ab("TRENDI").cpu_seconds, NEAR, math.inf
        ),
    ),
    Claim(
        "stack-like-kbr",
        "5.2",
        "On stack, TRENDI and KBR do about equally well (final score).",
        lambda s: alike(s.stack("TRENDI").final(), s.stack("KBR").final()),
    ),
    Claim(
        "stack-beats-parents",
        "5.2",
        "On stack, both beat TG and RIB (final score).",
        lambda s: every(
            {
                f"{leader} and {parent}": more(s.stack(leader).final(), s.stack(parent).final())
                for leader in ("TRENDI", "KBR")
                for parent in PARENTS
            }
        ),
    ),
    Claim(
        "stack-gentler",
        "5.2",
        "On stack, TG improves in steps and TRENDI smoothly (largest jump).",
        lambda s: more(largest_jump(s.stack("TG")), largest_jump(s.stack("TRENDI"))),
    ),
]

CLAIMS = [*_BACKGROUND, *_PARAMETERS, *_COMPARISONS]
