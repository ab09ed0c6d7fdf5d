"""Chests (after the Box-World of Zambaldi and others 2019): a chain of keys leads to a gem.

A key opens one chest and is then gone. Each key also fits a decoy, whose chain is a dead end.
"""


class Chests:
    def __init__(self, chain=3):
        self.chain = chain

    def reset(self, rng):
        keys = [f"k{number}" for number in rng.sample(range(99), 3 * self.chain + 1)]
        true, false = keys[: self.chain + 1], keys[self.chain + 1 :]
        chests = []
        for place in range(self.chain):
            decoy, end = false[2 * place : 2 * place + 2]
            chests += [(true[place], true[place + 1]), (true[place], decoy), (decoy, end)]
        rng.shuffle(chests)
        return true[0], true[-1], tuple((f"c{n}", *chest) for n, chest in enumerate(chests))

    def facts(self, state):
        held, gem, chests = state
        facts = [("held", held), ("gem", gem)]
        for chest, lock, content in chests:
            facts += [("opens", lock, chest), ("holds", chest, content)]
        return facts

    def actions(self, state):
        return [("open", chest) for chest, lock, _ in state[2] if lock == state[0]]

    def step(self, state, action, rng):
        _, gem, chests = state
        (found,) = (content for chest, _, content in chests if chest == action[1])
        left = tuple(chest for chest in chests if chest[0] != action[1])
        return (found, gem, left), float(found == gem), found == gem, False

    def guide(self, state, rng):
        held, wanted, chests = state
        while True:
            chest, wanted, _ = next(chest for chest in chests if chest[2] == wanted)
            if wanted == held:
                return "open", chest
