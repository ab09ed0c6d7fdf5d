# Three regressors learn to put one block on another. Run it with: rrl run blocks.yaml
# `rrl check blocks.yaml --resolved` lists every setting with its default.
seeds: 3                  # a count, or a list such as [3, 4, 5]
episodes: 500

environment:
  type: blocks            # blocks, tictactoe, pddl, or path/to/file.py:Class
  goal: on(A,B)           # stack; unstack; on(A,B); clear(A); clear(A), clear(B)
  blocks: 3..5            # a number, a range or a list

guidance:                 # 5 of each 50 episodes are optimal traces; leave the block out for none
  every: 50
  traces: 5
  environment: {blocks: 10}     # a nested environment changes only the keys it names

evaluation:               # a greedy test without learning
  every: 50
  episodes: 100
  environment: {blocks: 3..10}

variants:                 # label: changes to this config
  TG: {regressor: {type: tg}}
  RIB: {regressor: {type: rib}}
  TRENDI: {regressor: {type: trendi}}

# sweep:                  # a grid, crossed with the variants
#   agent.discount: [0.8, 0.9]
