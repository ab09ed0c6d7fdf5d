# Ours, not the papers': the policy agent beside the five regressors, on the TRENDI paper's protocol.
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
  TG: {regressor: tg}
  RIB: {regressor: rib}
  TRENDI: {regressor: trendi}
  KBR: {regressor: kbr}
  TgR: {regressor: tgr}
  Policy agent: {agent: policy}
