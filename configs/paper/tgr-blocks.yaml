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
