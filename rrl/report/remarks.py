"""What a summary should say in words, because it is easily missed among the numbers."""

from collections import defaultdict
from collections.abc import Iterator

from rrl.storage.results import Results, VariantResults

_MOST_NAMED = 8


def remarks(results: Results) -> list[str]:
    finished = [variant for variant in results.variants if variant.seeds]
    return [*_at_chance(finished), *_identical(finished)]


def _at_chance(variants: list[VariantResults]) -> Iterator[str]:
    weak = [variant for variant in variants if variant.at_chance and not _is_too_easy(variant)]
    if any(map(_is_too_easy, variants)):
        yield "Random play scores 1 on this test as well, so try a harder one under `evaluation`."
    for variant in weak[:_MOST_NAMED]:
        chosen = [seed in variant.at_chance for seed in variant.seeds]
        yield (
            f"{variant.label} ends no better than random play in {sum(chosen)} of {len(chosen)} "
            f"runs: {variant.final()[chosen].mean():.3g} against "
            f"{variant.random_scores[chosen].mean():.3g}, allowing for the noise of a test."
        )
    if len(weak) > _MOST_NAMED:
        yield f"So do {len(weak) - _MOST_NAMED} more variants; see beats_random in runs.csv."
    if weak:
        yield f"Try {'; '.join(_advice(weak))}."


def _is_too_easy(variant: VariantResults) -> bool:
    are_all_one = (variant.random_scores == 1).all() and (variant.final() == 1).all()
    return variant.record.scores_a_share and bool(are_all_one)


def _advice(weak: list[VariantResults]) -> Iterator[str]:
    configs = [variant.record.config for variant in weak]
    yield "more episodes"
    if any("guidance" not in config for config in configs):
        yield "a smaller world to learn in, or `guidance`, if random play seldom meets a reward"
    if all("regressor" in config for config in configs):
        yield "`agent: policy`"
    yield "`rrl check --bias` and `rrl play`, to see whether the facts tell good actions from bad"


def _identical(variants: list[VariantResults]) -> Iterator[str]:
    """The net for a swept setting that nothing reads. Runs that never change prove nothing."""
    alike = defaultdict(list)
    for variant in variants:
        if variant.record.sweep and variant.record.learns and variant.columns["score"].any():
            curves = tuple(values.tobytes() for values in variant.columns.values())
            alike[variant.record.family, curves].append(variant.label)
    for first, second, *_ in [labels for labels in alike.values() if len(labels) > 1][:1]:
        yield f"{first} and {second} gave identical curves, so that setting had no effect here."
