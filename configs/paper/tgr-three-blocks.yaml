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
  # The paper's Q-learning has no traces and no replay. With fewer examples, trees must split sooner.
  TgR, plain:
    regressor: {min_samples: 10, significance: 0.01}
    agent:
      {trace: 0, replay: 0, replay_rewarded: 0, discount: 0.9, epsilon: 0.3, bootstrap_at_limit: true}
