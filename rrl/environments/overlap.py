"""Says whether a score is measured on the files that were trained on."""

from collections.abc import Iterable

from rrl.settings import SourceFile


def overlap(trained_on: Iterable[SourceFile], tested_on: Iterable[SourceFile]) -> str:
    """Words to stand before `problems` or `instances`."""
    known = {file.text for file in trained_on}
    seen = [file.text in known for file in tested_on]
    return "the training" if all(seen) else "partly the training" if any(seen) else "unseen"
