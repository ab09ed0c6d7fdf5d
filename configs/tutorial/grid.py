import numpy as np


def describe(observation, env):
    """Where each thing lies from the agent's own point of view."""
    facts = [("carrying", env.carrying.type)] if env.carrying else []
    if front := env.grid.get(*env.front_pos):
        facts.append(("in_front", front.type))
    for place, thing in enumerate(env.grid.grid):
        if thing and thing.type != "wall":
            offset = np.subtract(divmod(place, env.width)[::-1], env.agent_pos)
            along, across = np.sign(offset @ env.dir_vec), np.sign(offset @ env.right_vec)
            facts.append((("level", "ahead", "behind")[along], thing.type))
            facts.append((("in_line", "right_of", "left_of")[across], thing.type))
            facts += [("open", thing.type)] * getattr(thing, "is_open", False)
    return facts
