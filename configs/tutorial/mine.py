class Linear:
    def __init__(self, rate=0.2):
        self.rate, self.weights = rate, {}

    def features(self, x):
        verb, *things = x.action or [None]
        facts = [(), *x.facts]  # the empty one is always there
        return {(verb, *(things.index(a) if a in things else a for a in fact)) for fact in facts}

    def predict_one(self, x):
        return sum(self.weights.get(feature, 0) for feature in sorted(self.features(x), key=str))

    def learn_one(self, x, y):
        step = self.rate * (y - self.predict_one(x)) / (1 + len(x.facts))
        for feature in self.features(x):
            self.weights[feature] = self.weights.get(feature, 0) + step


class MonteCarlo:
    """Takes the action whose features have been followed by the best returns."""

    def __init__(self, epsilon=0.2):
        self.epsilon, self.returns = epsilon, {}

    def key(self, facts, action):
        verb, *things = action
        about = [fact for fact in facts if not things or set(fact) & set(things)]
        return repr([verb, sorted(str([a in things or a for a in fact]) for fact in about)])

    def act(self, facts, actions, rng, training):
        rng.shuffle(actions)
        if training and rng.random() < self.epsilon:
            return actions[0]
        return max(actions, key=lambda action: self.returns.get(self.key(facts, action), 0))

    def learn(self, steps):
        value = 0
        for step in reversed(steps):
            value, key = step.reward + 0.9 * value, self.key(step.facts, step.action)
            self.returns[key] = 0.8 * self.returns.get(key, value) + 0.2 * value

    def save(self):
        return self.returns

    def load(self, saved):
        self.returns = saved
