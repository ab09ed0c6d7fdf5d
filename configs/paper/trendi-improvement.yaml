# TRENDI paper, figure 3: the factor b. Its text names 1.0, 0.95 and "values very close to 1.0".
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
  type: trendi
  min_samples: 100
  max_variance: 0.2
  prediction: discounted
  neighbours: 10
  elimination: dominated
  delta: 0.01
  max_examples: 5000
sweep:
  regressor.improvement: [1.0, 0.99, 0.95]
