# TgR paper, section 4.2: on(A,B) with three blocks.
seeds: 10
episodes: 500
environment:
  type: blocks
  goal: on(A,B)
  blocks: 3
agent:  # Q-learning with traces and replay, whatever the defaults
  targets: q-values
  reward_scale: 1
  exploration: epsilon-greedy
  epsilon: 0.04
  discount: 0.95
  bootstrap_at_limit: false
  trace: 0.85
  replay: 1
  replay_rewarded: 2
  replay_steps: null
  memory: 250
regressor:
  type: tgr
  significance: 0.001
  fading: 0.999
  max_window: 5000
  unexplained: 0.92
  keep_margin: -0.5
  min_samples: 80
  robust: false
  step_size: 0
evaluation: {every: 50, episodes: 100}
variants:
  TgR: {}
  # The paper's Q-learning has no traces and no replay. With fewer examples, trees must split sooner.
  TgR, plain:
    regressor: {min_samples: 10, significance: 0.01}
    agent:
      {trace: 0, replay: 0, replay_rewarded: 0, discount: 0.9, epsilon: 0.3, bootstrap_at_limit: true}
