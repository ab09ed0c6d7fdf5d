seeds: 3
episodes: 150
environment:
  type: gymnasium
  id: minigrid:MiniGrid-DoorKey-5x5-v0
  facts: grid.py:describe
  actions: [left, right, forward, pickup, null, toggle, null]    # null leaves an action out
evaluation: {every: 25, episodes: 10}
variants:
  mine: {regressor: mine.py:Linear}
  TG: {regressor: tg}
  policy: {agent: policy}
  table: {regressor: tabular}
  random: {agent: random}
