seeds: 5
episodes: 300
environment: {type: dishes.py:Dishes, dishes: 3}
evaluation: {every: 25, episodes: 50}
variants:
  mine: {regressor: mine.py:Linear}
  TG: {regressor: tg}
  policy: {agent: policy}
  table: {regressor: tabular}
  random: {agent: random}
