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
regressor: rib
variants:
  mean: {regressor: {prediction: mean}}           # equation 1 as printed
  envelope: {regressor: {prediction: envelope}}   # our default
sweep:
  regressor.max_variance: [0.1, 0.12]
