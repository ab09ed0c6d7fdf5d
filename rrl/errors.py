"""The error that a user's mistake raises."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Something that the user gave is wrong. The message names the cause and stands alone."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint to end a message with: the nearest known word, or else all of them."""
    options = sorted(known)
    nearest = difflib.get_close_matches(word, options, n=1)
    return f"did you mean {nearest[0]}?" if nearest else f"choose from {', '.join(options)}"
