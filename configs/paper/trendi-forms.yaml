# RIB and TRENDI under each form of prediction. `mean` is the TRENDI paper's equation 1 as printed.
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
variants:
  RIB: {regressor: {type: rib, max_variance: 0.1}}
  TRENDI: {regressor: {type: trendi, min_samples: 100, max_variance: 0.2, improvement: 1.0}}
sweep:
  regressor.prediction: [mean, discounted, envelope]
