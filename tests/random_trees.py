"""Trees of random tests, which reach corners of a bias that learning would not."""

from rrl.logic.facts import split
from rrl.trees.shown import ShownTree
from rrl.trees.tree import Tree


def random_tree(bias, situations, rng, leaves=25, **shown):
    """Each test parts some of the situations' actions. A leaf's value is its id."""
    tree = Tree(bias)
    examples = [each.only(action) for each in situations for action in split(each.actions)]
    for _ in range(leaves - 1):
        reached = tree.route(examples).tolist()
        leaf = tree.by_id[rng.choice(reached)]
        arrived = [each for each, end in zip(examples, reached, strict=True) if end == leaf.id]
        truths = tree.language.truths(leaf.scope, arrived)
        parting = (truths.any(axis=0) & ~truths.all(axis=0)).nonzero()[0]
        by_mode = {}
        for place in parting:
            test = tree.candidates(leaf)[place]
            by_mode.setdefault(test.mode, []).append(test)
        if by_mode:
            tree.split(leaf, rng.choice(rng.choice(list(by_mode.values()))))
    return ShownTree(tree, lambda node: (float(node.id), 10.0 * node.id), **shown)


def visited(env, rng, count):
    """Situations met in random play."""
    situations = []
    while len(situations) < count:
        state = env.reset(rng)
        for _ in range(4):
            situation, actions = env.observe(state)
            situations.append(situation)
            state, _, terminated, _ = env.step(state, rng.choice(actions), rng)
            if terminated:
                break
    return situations
