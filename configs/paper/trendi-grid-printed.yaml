# Those cells of trendi-grid.yaml that the paper's claims need, under equation 1 as printed.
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
  improvement: 1.0
  prediction: mean
  elimination: dominated
  delta: 0.01
  max_examples: 5000
variants:
  max_variance=0.1, min_samples=25: {regressor: {max_variance: 0.1, min_samples: 25}}
  max_variance=0.1, min_samples=100: {regressor: {max_variance: 0.1, min_samples: 100}}
  max_variance=0.1, min_samples=200: {regressor: {max_variance: 0.1, min_samples: 200}}
  max_variance=0.2, min_samples=100: {regressor: {max_variance: 0.2, min_samples: 100}}
  max_variance=0.4, min_samples=25: {regressor: {max_variance: 0.4, min_samples: 25}}
  max_variance=0.4, min_samples=100: {regressor: {max_variance: 0.4, min_samples: 100}}
  max_variance=0.4, min_samples=200: {regressor: {max_variance: 0.4, min_samples: 200}}
