"""Market: make one trade a day. Each good's price wavers around its usual one.

The reward is the money that changes hands. After the last day, what is left fetches its usual
price.
"""

from typing import NamedTuple


class Day(NamedTuple):
    usual: tuple
    prices: tuple
    held: frozenset
    number: int


class Market:
    max_steps = 20

    def __init__(self, goods=3):
        self.goods = [f"g{number}" for number in range(goods)]

    def _quote(self, usual, rng):
        return tuple(round(price * rng.uniform(0.5, 1.5), 2) for price in usual)

    def reset(self, rng):
        usual = tuple(round(rng.uniform(100, 500), 2) for _ in self.goods)
        return Day(usual, self._quote(usual, rng), frozenset(), 1)

    def facts(self, state):
        facts = [("held", good) for good in sorted(state.held)]
        for good, usual, price in zip(self.goods, state.usual, state.prices, strict=True):
            facts += [("usual", good, usual), ("price", good, price)]
        return facts

    def actions(self, state):
        return [
            ("wait",),
            *(("sell" if good in state.held else "buy", good) for good in self.goods),
        ]

    def _cash(self, action, prices):
        if action[0] == "wait":
            return 0
        return prices[self.goods.index(action[1])] * (1 if action[0] == "sell" else -1)

    def step(self, state, action, rng):
        cash, held = self._cash(action, state.prices), state.held ^ set(action[1:])
        closing = state.number == self.max_steps
        if closing:
            cash += sum(self._cash(("sell", good), state.usual) for good in sorted(held))
        following = Day(state.usual, self._quote(state.usual, rng), held, state.number + 1)
        return following, cash, closing, False

    def guide(self, state, rng):
        """Buys what is cheaper than usual, and sells what is dearer."""
        trades = self.actions(state)
        good = [it for it in trades if self._cash(it, state.prices) > self._cash(it, state.usual)]
        return rng.choice(good) if good else ("wait",)
