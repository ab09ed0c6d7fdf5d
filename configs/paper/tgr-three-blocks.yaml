# TgR paper, section 4.2: on(A,B) with three blocks.
seeds: 10
episodes: 500
environment:
  type: blocks
  goal: on(A,B)
  blocks: 3
regressor: tgr
evaluation: {every: 50, episodes: 100}
variants:
  TgR: {}
  # The paper's Q-learning has no traces and no replay.
  TgR, plain: {agent: {trace: 0, replay: 0, replay_rewarded: 0, discount: 0.9}}
