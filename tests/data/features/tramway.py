"""A tram on a ring. Each stretch has a fare, and each stop has parties waiting."""


class Tramway:
    def __init__(self, stops=6, names_stops=True):
        self.stops, self.names_stops = [f"s{number}" for number in range(stops)], names_stops

    def reset(self, rng):
        parties = [(f"g{n}", rng.choice(self.stops), rng.randint(1, 9)) for n in range(12)]
        fares = tuple(rng.choice([0.5, 1.5, 9.5]) for _ in self.stops)
        return *rng.sample(self.stops, 2), fares, tuple(parties)

    def shifted(self, stop, by):
        return self.stops[(self.stops.index(stop) + by) % len(self.stops)]

    def facts(self, state):
        tram, depot, fares, parties = state
        facts = [("tram", tram), ("depot", depot)]
        for stop, fare in zip(self.stops, fares, strict=True):
            ends = stop, self.shifted(stop, 1)
            both_ways = [("track", *ends, fare), ("track", *ends[::-1], fare)]
            facts += both_ways if self.names_stops else [("next", *ends)]
        for party, stop, size in parties:
            facts += [("waits", party, stop), ("size", party, size)]
        return facts

    def actions(self, state):
        if self.names_stops:
            return [("ride", self.shifted(state[0], by)) for by in (1, -1)]
        return ["on", "back"]

    def step(self, state, action, rng):
        by = 1 if action == self.actions(state)[0] else -1
        return (self.shifted(state[0], by), *state[1:]), 0, False, False
