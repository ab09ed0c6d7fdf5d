# TRENDI paper, figure 5: the four regressors on the goal stack.
seeds: 10
episodes: 500
environment:
  type: blocks
  goal: stack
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
  TG: {regressor: {type: tg, min_samples: 30}}   # tuned: at 200 it splits only twice in such a short run
  RIB: {regressor: {type: rib, max_variance: 0.1}}
  TRENDI: {regressor: {type: trendi, min_samples: 100, max_variance: 0.2, improvement: 1.0}}
  KBR: {regressor: {type: kbr}}
