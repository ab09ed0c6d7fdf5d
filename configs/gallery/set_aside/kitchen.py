"""Kitchen: each guest's dish must be chopped, cooked in the one pan, plated and served.

The pan must be washed after use, or it spoils the next dish, which then starts again. Some dishes
were not ordered. Every step costs 0.1, and serving the wrong guest costs 1 more.
"""

from typing import NamedTuple


class Service(NamedTuple):
    orders: tuple  # pairs of a waiting guest and their dish
    stages: tuple  # of each dish
    dirty: bool


class Kitchen:
    def __init__(self, guests=2):
        self.guests = [f"g{number}" for number in range(guests)]
        self.dishes = [f"d{number}" for number in range(2 * guests)]
        self.max_steps = 15 * guests

    def reset(self, rng):
        orders = zip(self.guests, rng.sample(self.dishes, len(self.guests)), strict=True)
        stages = [rng.choice(["raw", "raw", "chopped"]) for _ in self.dishes]
        return Service(tuple(orders), tuple(stages), rng.random() < 0.5)

    def facts(self, state):
        facts = [*zip(state.stages, self.dishes, strict=True)] + [("dirty",)] * state.dirty
        return facts + [("wants", *order) for order in state.orders]

    def actions(self, state):
        actions = [("wash",)] * ("frying" not in state.stages)
        for dish, stage in zip(self.dishes, state.stages, strict=True):
            if stage == "plated":
                actions += [("serve", dish, guest) for guest, _ in state.orders]
            elif stage != "chopped" or "frying" not in state.stages:
                actions.append(({"raw": "chop", "chopped": "fry", "frying": "plate"}[stage], dish))
        return actions

    def step(self, state, action, rng):
        if action[0] == "wash":
            return state._replace(dirty=False), -0.1, False, False
        verb, dish = action[:2]
        stage = {"chop": "chopped", "fry": "frying", "plate": "plated", "serve": "raw"}[verb]
        stages = list(state.stages)
        stages[self.dishes.index(dish)] = "raw" if verb == "fry" and state.dirty else stage
        orders = tuple(order for order in state.orders if order != action[:0:-1])
        mistaken = verb == "serve" and orders == state.orders
        following = Service(orders, tuple(stages), state.dirty or verb == "plate")
        return following, -0.1 - mistaken, not orders, False

    def guide(self, state, rng):
        useful = []
        for action in self.actions(state)[::-1]:
            if action[0] == "serve":
                useful += [action] * (action[:0:-1] in state.orders)
            elif action[0] == "plate" or any(action[1:] == (dish,) for _, dish in state.orders):
                useful.append(("wash",) if action[0] == "fry" and state.dirty else action)
        return rng.choice(useful)
