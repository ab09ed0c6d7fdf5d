# What `make demo` runs: the TRENDI paper's comparison, shortened.
seeds: 3
episodes: 1000
environment:
  type: blocks
  goal: on(A,B)
  blocks: 3..5
guidance:
  environment: {blocks: 10}
evaluation:
  every: 100
  episodes: 100
  environment: {blocks: 3..10}
variants:
  TG: {regressor: {type: tg}}
  RIB: {regressor: {type: rib}}
  TRENDI: {regressor: {type: trendi}}
