# TgR paper, figure 4, left: on(A,B) with 13 blocks, after three easier tasks or from scratch.
# The text gives no length for the target task.
seeds: 10
environment: {type: blocks}
evaluation: {every: 100, episodes: 100}
variants:
  TG, transfer:
    regressor: tg
    schedule: &transfer
      - {episodes: 300, environment: {goal: "clear(A)", blocks: 4}}
      - {episodes: 300, environment: {goal: "clear(A), clear(B)", blocks: 7}}
      - {episodes: 400, environment: {goal: "on(A,B)", blocks: 10}}
      - &target {episodes: 1000, environment: {goal: "on(A,B)", blocks: 13}}
  TgR, transfer: {regressor: tgr, schedule: *transfer}
  TG, from scratch: {regressor: tg, schedule: [*target]}
  TgR, from scratch: {regressor: tgr, schedule: [*target]}
  # The paper's Q-learning has no traces and no replay.
  TG, transfer, plain:
    regressor: tg
    schedule: *transfer
    agent: &plain {trace: 0, replay: 0, replay_rewarded: 0, discount: 0.9, epsilon: 0.05}
  TgR, transfer, plain: {regressor: tgr, schedule: *transfer, agent: *plain}
  TG, from scratch, plain: {regressor: tg, schedule: [*target], agent: *plain}
  TgR, from scratch, plain: {regressor: tgr, schedule: [*target], agent: *plain}
