"""The finished experiments, under the names that the papers use."""

import itertools
from dataclasses import dataclass, replace

from rrl.storage.results import Results, VariantResults

MAIN, PRINTED, DEFAULT = "discounted", "mean", "envelope"
FORMS = {MAIN: "the main reading", PRINTED: "equation 1 as printed", DEFAULT: "our default form"}
"""The forms of prediction under which RIB and TRENDI are compared with the others."""
MAIN_ONLY = {MAIN: FORMS[MAIN]}
"""For the studies of their parameters, which take most of the time."""
AGENTS = {PRINTED: "plain Q-learning", DEFAULT: "Q-learning with replay"}
"""In the same way, TG and TgR are judged without and with traces and replay."""
ONCE = {DEFAULT: ""}
"""For a claim on which neither bears."""

OURS = "policy-vs-regressors"

STANDARD_VARIANCE = 0.1  # the TRENDI paper's M
MULTIPLES = (1, 1.5, 2, 4)  # of M
SAMPLE_SIZES = (25, 50, 100, 200)
IMPROVEMENTS = (1.0, 0.99, 0.95)


@dataclass(frozen=True)
class Studies:
    experiments: dict[str, Results]
    divisor: int = 1  # by which a quick run has shortened every length
    form: str = MAIN

    def under(self, form: str) -> Studies:
        return replace(self, form=form)

    def step(self, full_length: int) -> int:
        return full_length // self.divisor

    def cpu_seconds(self) -> list[float]:
        """Of each distinct run."""
        variants = (each for results in self.experiments.values() for each in results.variants)
        distinct = {str(each.record.config): each.cpu_seconds for each in variants}
        return list(itertools.chain(*distinct.values()))

    @property
    def cells(self) -> dict[tuple[float, int], VariantResults]:
        """The grid, by multiple of M and sample size."""

        def place(variant: VariantResults) -> tuple[float, int]:
            settings = variant.record.config["regressor"]
            return round(settings["max_variance"] / STANDARD_VARIANCE, 6), settings["min_samples"]

        return {place(variant): variant for variant in self.experiments["trendi-grid"].variants}

    def grid(self, multiple: float, sample_size: int) -> VariantResults:
        return self.cells[multiple, sample_size]

    def improvement(self, factor: float) -> VariantResults:
        return self.experiments["trendi-improvement"][f"improvement={factor}"]

    def rib(self, max_variance: float) -> VariantResults:
        return self.experiments["trendi-rib-variance"][f"max_variance={max_variance}"]

    def on_ab(self, learner: str) -> VariantResults:
        if learner in ("RIB", "TRENDI"):
            label = f"{learner}, {self.form}"
            return self.experiments["trendi-forms"][label].labelled(learner)
        return self.experiments["trendi-on-ab"][learner]

    def stack(self, learner: str, goal: str = "stack") -> VariantResults:
        if learner in ("RIB", "TRENDI"):
            label = f"{learner}, {self.form}, goal={goal}"
            return self.experiments["trendi-forms-stack"][label].labelled(learner)
        return self.experiments["trendi-stack"][learner]

    def tuned(self, learner: str) -> VariantResults:
        """On on(A,B), with our defaults in place of the paper's settings."""
        return self.experiments[OURS][learner]

    def alternating(self, learner: str) -> VariantResults:
        return self.experiments["tgr-drift-alternating"][learner]

    def harder(self, learner: str) -> VariantResults:
        return self.experiments["tgr-drift-harder"][learner]

    def played(self, config: str, label: str) -> VariantResults:
        """By one of the `AGENTS`."""
        return self.experiments[config][label + ", plain" * (self.form == PRINTED)].labelled(label)

    def three_blocks(self) -> VariantResults:
        return self.played("tgr-three-blocks", "TgR")

    def blocks(self, label: str) -> VariantResults:
        """On the target task alone."""
        return self.played("tgr-blocks", label).last_stages()

    def game(self, label: str) -> VariantResults:
        """Against the optimal player alone."""
        return self.played("tgr-tictactoe", label).last_stages()

    def practice(self, learner: str, measure: str) -> list[float]:
        """The last test against the look-ahead player."""
        variant = self.played("tgr-tictactoe", f"{learner}, transfer")
        return list(variant.at(variant.record.stages[0], measure))

    def moving_first(self, learner: str) -> VariantResults:
        return self.played("tgr-tictactoe-first", learner)
