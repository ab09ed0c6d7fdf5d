# RIB and TRENDI under each form of prediction, on the two easier goals.
seeds: 10
episodes: 500
environment:
  type: blocks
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
  elimination: dominated
  delta: 0.01
  max_examples: 5000
variants:
  RIB, discounted:  # the report's main reading
    regressor: {<<: &rib {type: rib, max_variance: 0.1}, prediction: discounted, neighbours: 10}
  TRENDI, discounted:
    regressor:
      <<: &trendi {type: trendi, min_samples: 100, max_variance: 0.2, improvement: 1.0}
      prediction: discounted
      neighbours: 10
  RIB, mean: {regressor: {<<: *rib, prediction: mean}}
  TRENDI, mean: {regressor: {<<: *trendi, prediction: mean}}
  RIB, envelope: {regressor: {<<: *rib, prediction: envelope}}
  TRENDI, envelope: {regressor: {<<: *trendi, prediction: envelope}}
sweep:
  environment.goal: [stack, unstack]
