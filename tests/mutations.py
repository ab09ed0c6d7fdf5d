"""Damages a text as a careless edit would, for fuzzing its reader."""

import re
from random import Random

_PIECE = re.compile(r"\([^()]*\)|[\w?:-]+|\s+|.")


def mutations(text, count, seed=0):
    """Drops, repeats, replaces or swaps words and innermost brackets."""
    rng = Random(seed)
    for _ in range(count):
        pieces = _PIECE.findall(text) if rng.random() < 0.5 else re.findall(r"[\w?:-]+|\s+|.", text)
        solid = [place for place, piece in enumerate(pieces) if piece.strip()]
        for _ in range(rng.randint(1, 2)):
            one, other = rng.sample(solid, 2)
            a, b = pieces[one], pieces[other]
            edits = [
                ("", b),
                (f"{a} {a}", b),
                (b, b),
                (b, a),
                (rng.choice(["()", "X", "1", "é"]), b),
            ]
            pieces[one], pieces[other] = rng.choice(edits)
        yield "".join(pieces)
