"""Adverts: show each visitor a product that one of their friends owns, and they do not.

Such an advert sells 4 times in 10, and any other once in 10. A sale earns 25.
"""


class Adverts:
    max_steps = 12

    def __init__(self, people=5, products=4):
        self.people = [f"u{number}" for number in range(people)]
        self.products = [f"p{number}" for number in range(products)]

    def reset(self, rng):
        knows = [(one, other) for one in self.people for other in rng.sample(self.people, 2)]
        owns = [(person, rng.choice(self.products)) for person in self.people]
        return rng.choice(self.people), tuple(knows), tuple(owns)

    def facts(self, state):
        visitor, knows, owns = state
        facts = [("visitor", visitor), *(("knows", *pair) for pair in knows)]
        return facts + [("owns", *pair) for pair in owns]

    def actions(self, state):
        return [("show", product) for product in self.products]

    def _envied(self, state):
        visitor, knows, owns = state
        seen = [product for owner, product in owns if (visitor, owner) in knows]
        return [product for product in seen if (visitor, product) not in owns]

    def step(self, state, action, rng):
        sold = rng.random() < (0.4 if action[1] in self._envied(state) else 0.1)
        return self.reset(rng), 25 * sold, False, False

    def guide(self, state, rng):
        return "show", rng.choice(self._envied(state) or self.products)
