# TRENDI paper, section 2.2: is RIB stable under a slight change of M?
seeds: 10
episodes: 2500
environment:
  type: blocks
  goal: on(A,B)
  blocks: 3..5
guidance:
  every: 50
  traces: 5
  environment: {blocks: 10}
evaluation:
  every: 100
  episodes: 200
  environment: {blocks: 3..10}
agent:  # the paper's Q-learning, whatever the defaults
  targets: q-values
  reward_scale: 1
  patience: 0
  discount: 0.9
  trace: 0
  replay: 0
  replay_rewarded: 0
  exploration: boltzmann
  temperature: 0.05
  bootstrap_at_limit: false
regressor:
  type: rib
  prediction: discounted
  neighbours: 10
  elimination: dominated
  delta: 0.01
  max_examples: 5000
sweep:
  regressor.max_variance: [0.1, 0.12]
