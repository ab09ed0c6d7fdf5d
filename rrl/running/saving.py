"""What a run's model keeps of its learner and its task."""

from collections.abc import Sequence
from typing import Any

from rrl.config.resolved import Briefing, RunConfig
from rrl.config.tasks import Tasks
from rrl.learner import Learner
from rrl.logic.facts import Situation, predicates_in
from rrl.logic.terms import show_predicate
from rrl.settings import SourceFile, digest_of
from rrl.storage.models import Values
from rrl.user_code.reads import Recording


def saved_model(
    config: RunConfig,
    tasks: Tasks,
    briefing: Briefing,
    learner: Learner,
    sample: Sequence[Situation],
    reads: Recording,
) -> Values:
    def with_files(settings: Any) -> Values:
        values: Values = reads.pinned(settings).model_dump(mode="json")
        return values

    first, tested = config.stages[0].task, tasks.get(config.stages[-1].tested_on)
    kept = tested.settings_for_model()
    return {
        **{name: with_files(part.settings) for name, part in config.learning.parts().items()},
        "bias": briefing.bias.text,
        "predicates": _predicates(sample),
        "classes": briefing.classes,
        "metric_from": with_files(first.settings) if briefing.metric else None,
        "task": with_files(kept),
        "left_out": {
            key: {"path": (config.folder / file.name).as_posix(), "digest": digest_of(file.text)}
            for key, file in tested.settings
            if isinstance(file, SourceFile) and getattr(kept, key) is None
        },
        "test_size": config.evaluation.size,
        "learned_from_task": bool(config.evaluation.folds),
        "learned": learner.to_json(),
    }


def _predicates(situations: Sequence[Situation]) -> list[str]:
    sets = {part for situation in situations for part in (situation.facts, situation.static)}
    return sorted(map(show_predicate, predicates_in(b"".join(sets))))
