"""Jobs: there is time for only half of the orders, and those without their parts pay nothing.

An order is worth from 1,000 to 10,000.
"""


class Jobs:
    def __init__(self, orders=8):
        self.orders, self.max_steps = [f"o{number}" for number in range(orders)], orders // 2

    def reset(self, rng):
        return tuple((name, rng.randint(1000, 10_000), rng.random() < 0.7) for name in self.orders)

    def facts(self, orders):
        facts = [("worth", name, worth) for name, worth, _ in orders]
        return facts + [("has_parts", name) for name, _, ready in orders if ready]

    def actions(self, orders):
        return [("make", name) for name, _, _ in orders]

    def step(self, orders, action, rng):
        pay = sum(worth for name, worth, ready in orders if ready and name == action[1])
        return tuple(order for order in orders if order[0] != action[1]), pay, False, False

    def guide(self, orders, rng):
        return "make", max(orders, key=lambda order: order[1] * order[2])[0]
