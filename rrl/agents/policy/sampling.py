"""Priority sampling (Duffield, Lund and Thorup 2007), which leaves weighted sums unbiased."""

import numpy as np

from rrl.compilation import Floats, Ints


def priority_sample(
    sizes: Floats, costs: Ints, budget: int, rng: np.random.Generator
) -> tuple[Ints, Floats]:
    """Rising places, drawn by size until their costs reach the budget, and how many of its like
    each stands for."""
    priorities = sizes / (1 - rng.random(len(sizes)))
    order = np.argsort(-priorities, kind="stable")
    count = min(int(np.searchsorted(np.cumsum(costs[order]), budget)) + 1, np.count_nonzero(sizes))
    chosen = np.sort(order[:count])
    return chosen, np.maximum(1, priorities[order[count:]].max(initial=0) / sizes[chosen])
