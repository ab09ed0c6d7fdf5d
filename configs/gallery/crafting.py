"""Crafting: make the wanted item, whose parts have parts of their own, with few steps to spare.

Most recipes are of no use for it. The only reward is 1 at the end.
"""


class Crafting:
    def __init__(self, items=6):
        self.items, self.max_steps = [f"i{number}" for number in range(items)], items

    def reset(self, rng):
        order = rng.sample(self.items, len(self.items))
        recipes = []
        for tree in (order[: len(order) // 2], order[len(order) // 2 :]):
            recipes += [(rng.choice(tree[:n]), part) for n, part in enumerate(tree) if n]
        return order[0], tuple(recipes), frozenset()

    def facts(self, state):
        wanted, recipes, made = state
        facts = [("wanted", wanted), *(("made", item) for item in made)]
        return facts + [("needs", *recipe) for recipe in recipes]

    def actions(self, state):
        return [("craft", item) for item in self.items if item not in state[2]]

    def _lacking(self, state, item):
        return [part for whole, part in state[1] if whole == item and part not in state[2]]

    def step(self, state, action, rng):
        wanted, recipes, made = state
        made = made if self._lacking(state, action[1]) else made | {action[1]}
        return (wanted, recipes, made), float(wanted in made), wanted in made, False

    def guide(self, state, rng):
        item = state[0]
        while parts := self._lacking(state, item):
            item = rng.choice(parts)
        return "craft", item
