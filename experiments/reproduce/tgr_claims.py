"""The testable claims of the TgR paper, in our words."""

from collections.abc import Callable
from functools import partial
from statistics import mean

from experiments.reproduce import odds, published
from experiments.reproduce.measures import (
    largest_growth,
    recovery,
    share_larger,
    stage_end,
    under_drift,
)
from experiments.reproduce.studies import AGENTS, ONCE, Studies
from experiments.reproduce.verdicts import (
    NEAR,
    Claim,
    Finding,
    ahead,
    alike,
    at_least,
    attained,
    below,
    every,
    found,
    more,
)
from rrl.storage.results import Values, VariantResults

OPTIMAL = 0.99
_claim = partial(Claim, forms=ONCE)
_of_agents = partial(Claim, forms=AGENTS)


def _keeps_up(s: Studies) -> Finding:
    tgr = s.alternating("TgR")
    stages = range(len(tgr.record.stages))
    return every({f"stage {stage + 1}": at_least(stage_end(tgr, stage)) for stage in stages})


def _shrinks_again(s: Studies) -> Finding:
    nodes = s.alternating("TgR").curve("nodes").values
    return more(nodes.max(1), nodes[:, -1])


def _slowdown(variant: VariantResults) -> Values:
    return recovery(variant, 1) - recovery(variant, -1)


def _gain(task: Callable[[str], VariantResults], learner: str) -> Finding:
    return more(task(f"{learner}, transfer").area(), task(f"{learner}, from scratch").area())


def _random_draws(_: Studies) -> Finding:
    exact = odds.chance(odds.DRAW, "optimal", mean)
    holds = round(float(exact), 4) == published.RANDOM_DRAWS
    return found(holds, f"exactly {exact}, or {float(exact):.2%}")


def _draw_is_the_best(_: Studies) -> Finding:
    wins, draws = (odds.chance(result, "optimal", max) for result in (odds.WIN, odds.DRAW))
    return found(
        (wins, draws) == (0, 1), f"at best, the chance to win is {wins} and to draw {draws}"
    )


def _open_to_forks(_: Studies) -> Finding:
    exact = odds.chance(odds.WIN, "lookahead", max)
    return found(exact > 0, f"the best reply wins exactly {exact} of its games")


def _practice_wins(learner: str, s: Studies) -> Finding:
    bound = float(odds.chance(odds.WIN, "lookahead", max))
    return attained(s.practice(learner, "wins"), published.PRACTICE_WINS[learner], bound)


_DRIFT = [
    _claim(
        "keeps-up",
        "4.1",
        "TgR keeps up with alternating concepts (accuracy at the end of each stage).",
        _keeps_up,
    ),
    _claim(
        "tg-lags",
        "4.1",
        "TgR follows them much faster than TG (area from the first change on).",
        lambda s: more(under_drift(s.alternating("TgR")), under_drift(s.alternating("TG"))),
    ),
    _claim(
        "tree-jumps",
        "4.1",
        "TgR's tree can nearly double at a stroke (largest growth between two tests).",
        lambda s: at_least(largest_growth(s.alternating("TgR")), NEAR),
    ),
    _claim(
        "tree-recovers", "4.1", "It then shrinks (nodes at the peak and the end).", _shrinks_again
    ),
    _claim(
        "tree-larger",
        "4.1",
        "Under alternation TgR's tree is mostly larger than TG's (share of tests).",
        lambda s: at_least(share_larger(s.alternating("TgR"), s.alternating("TG")), 0.5),
    ),
    _claim(
        "ageless",
        "4.1",
        "TgR adapts equally fast however much it has seen (recovery, last and first change to B).",
        lambda s: alike(recovery(s.alternating("TgR"), -1), recovery(s.alternating("TgR"), 1)),
    ),
    _claim(
        "harder-better",
        "4.1",
        "TgR follows ever larger changes better than TG (area from the first change on).",
        lambda s: more(under_drift(s.harder("TgR")), under_drift(s.harder("TG"))),
    ),
    _claim(
        "tg-slows",
        "4.1",
        "TG slows down from change to change (recovery from the first and the last).",
        lambda s: more(recovery(s.harder("TG"), 1), recovery(s.harder("TG"), -1)),
    ),
    _claim(
        "tg-stalls",
        "4.1",
        "In the end TG no longer adapts in reasonable time (accuracy after the last stage).",
        lambda s: below(s.harder("TG").final()),
    ),
    _claim(
        "harder-smaller",
        "4.1",
        "TG ends with the larger tree there (nodes).",
        lambda s: more(s.harder("TG").final("nodes"), s.harder("TgR").final("nodes")),
    ),
    _claim(
        "larger-changes-longer",
        "4.1",
        "Larger changes take TgR a little longer (recovery from the first and the last).",
        lambda s: ahead(recovery(s.harder("TgR"), 1), recovery(s.harder("TgR"), -1)),
    ),
    _claim(
        "slowdown-minimal",
        "4.1",
        "TG slows down far more than TgR (loss of recovery from the first change to the last).",
        lambda s: more(_slowdown(s.harder("TG")), _slowdown(s.harder("TgR"))),
    ),
]

_BLOCKS = [
    _of_agents(
        "blocks-scratch",
        "4.2",
        "On 13 blocks from scratch, TgR is slightly ahead of TG (area).",
        lambda s: ahead(s.blocks("TgR, from scratch").area(), s.blocks("TG, from scratch").area()),
    ),
    _of_agents(
        "blocks-transfer-tgr",
        "4.2, 5",
        "TgR learns that task much faster after the easier ones (area, with and without).",
        lambda s: _gain(s.blocks, "TgR"),
    ),
    _of_agents(
        "blocks-transfer-tg",
        "4.2",
        "They help TG too (area, with and without).",
        lambda s: _gain(s.blocks, "TG"),
    ),
    _of_agents(
        "blocks-tg-hampered",
        "4.2, 5",
        "After the changes of goal, TgR ends above TG (final score).",
        lambda s: more(s.blocks("TgR, transfer").final(), s.blocks("TG, transfer").final()),
    ),
    _of_agents(
        "three-blocks",
        "4.2",
        "With three blocks, TgR is optimal within 300 episodes (score).",
        lambda s: at_least(s.three_blocks().at(s.step(300)), OPTIMAL),
    ),
]

_GAME = [
    _claim(
        "draw-is-best",
        "4.2",
        "A draw is the best result against the optimal player.",
        _draw_is_the_best,
    ),
    _claim("random-draws", "4.2", "Random play draws 0.52% of games against it.", _random_draws),
    _claim("forks", "4.2", "The look-ahead player can be beaten by a fork.", _open_to_forks),
    _of_agents(
        "first-is-easy",
        "4.2",
        "A learner that starts the game easily learns not to lose (final score).",
        lambda s: every({name: at_least(s.moving_first(name).final()) for name in ("TG", "TgR")}),
    ),
    _of_agents(
        "second-is-hard",
        "4.2",
        "That is much harder for one that moves second (area, moving first and second).",
        lambda s: every(
            {
                name: more(s.moving_first(name).area(), s.game(f"{name}, from scratch").area())
                for name in ("TG", "TgR")
            }
        ),
    ),
    _of_agents(
        "game-scratch",
        "4.2",
        "From scratch, TgR is slightly ahead of TG (area).",
        lambda s: ahead(s.game("TgR, from scratch").area(), s.game("TG, from scratch").area()),
    ),
    _of_agents(
        "game-transfer",
        "4.2",
        "Practice against the look-ahead player speeds up learning (area, with and without).",
        lambda s: every({name: _gain(s.game, name) for name in ("TG", "TgR")}),
    ),
    _of_agents(
        "game-tgr-adapts",
        "4.2",
        "TgR then adapts to the optimal player much faster than TG (area).",
        lambda s: more(s.game("TgR, transfer").area(), s.game("TG, transfer").area()),
    ),
    _of_agents(
        "tgr-wins",
        "4.2",
        "After 300 games, TgR wins 76% against the look-ahead player.",
        partial(_practice_wins, "TgR"),
    ),
    _of_agents("tg-wins", "4.2", "TG then wins 56%.", partial(_practice_wins, "TG")),
]

CLAIMS = [*_DRIFT, *_BLOCKS, *_GAME]
