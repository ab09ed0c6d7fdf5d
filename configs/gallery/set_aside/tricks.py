"""Tricks: answer each card that the dealer leads. A higher card of the same suit wins 5.

Each card is played once, and a new one is drawn in its place.
"""

from typing import NamedTuple


class Card(NamedTuple):
    suit: str
    rank: int


class Table(NamedTuple):
    led: Card
    hand: tuple


class Tricks:
    max_steps = 15

    def __init__(self, cards=4, suits=2, ranks=9):
        self.places = [f"c{number}" for number in range(cards)]
        self.deck = [Card(f"s{suit}", 1 + rank) for suit in range(suits) for rank in range(ranks)]

    def reset(self, rng):
        return Table(rng.choice(self.deck), tuple(rng.choice(self.deck) for _ in self.places))

    def facts(self, state):
        facts = [("led", "dealers")]
        for name, card in zip(["dealers", *self.places], [state.led, *state.hand], strict=True):
            facts += [("suit", name, card.suit), ("rank", name, card.rank)]
        return facts

    def actions(self, state):
        return [("play", place) for place in self.places]

    def _wins(self, card, led):
        return card.suit == led.suit and card.rank > led.rank

    def step(self, state, action, rng):
        hand, place = list(state.hand), self.places.index(action[1])
        won = self._wins(hand[place], state.led)
        hand[place] = rng.choice(self.deck)
        return Table(rng.choice(self.deck), tuple(hand)), 5 * won, False, False

    def guide(self, state, rng):
        """The lowest card that wins, or else the lowest of all."""
        winners = [card for card in state.hand if self._wins(card, state.led)]
        lowest = min(winners or state.hand, key=lambda card: card.rank)
        return "play", self.places[state.hand.index(lowest)]
