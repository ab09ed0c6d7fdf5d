# TRENDI paper, figure 4 and table 3: the four regressors on the goal on(A,B).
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
  TG: {regressor: {type: tg, min_samples: 200}}
  RIB: {regressor: {type: rib, max_variance: 0.1}}
  TRENDI: {regressor: {type: trendi, min_samples: 100, max_variance: 0.2, improvement: 1.0}}
  KBR: {regressor: {type: kbr}}
  TG, longer: {regressor: {type: tg, min_samples: 200}, episodes: 12500, evaluation: {every: 500}}
