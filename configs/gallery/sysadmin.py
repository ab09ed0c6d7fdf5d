"""SysAdmin (after Guestrin, Koller and Parr 2001): keep a ring of servers alive.

A server fails more often when the one that feeds it is down. Each live one earns 1 a step.
"""


class SysAdmin:
    max_steps = 30

    def __init__(self, servers=5):
        self.servers = [f"s{number}" for number in range(servers)]
        self.feeder = dict(zip(self.servers, self.servers[1:] + self.servers[:1], strict=True))

    def reset(self, rng):
        return frozenset(server for server in self.servers if rng.random() < 0.8)

    def facts(self, alive):
        ring = [("feeds", feeder, server) for server, feeder in self.feeder.items()]
        return ring + [("alive", server) for server in alive]

    def actions(self, alive):
        return ["wait", *(("restart", server) for server in self.servers)]

    def step(self, alive, action, rng):
        following = frozenset(
            server
            for server, feeder in self.feeder.items()
            if action == ("restart", server)
            or (server in alive and rng.random() < (0.96 if feeder in alive else 0.75))
        )
        return following, len(following) - 0.5 * (action != "wait"), False, False

    def guide(self, alive, rng):
        down = [server for server in self.servers if server not in alive]
        sheltered = [server for server in down if self.feeder[server] in alive]
        return ("restart", rng.choice(sheltered or down)) if down else "wait"
