# TgR paper, figure 4, right: against the optimal player, after an easier one or from scratch.
# Its seven points within 300 games imply a test every 50. It gives no length for the target task.
seeds: 10
environment: {type: tictactoe}
evaluation: {every: 50}
variants:
  TG, transfer:
    regressor: tg
    schedule: &transfer
      - {episodes: 300, environment: {opponent: lookahead}}
      - &target {episodes: 700, environment: {opponent: optimal}}
  TgR, transfer: {regressor: tgr, schedule: *transfer}
  TG, from scratch: {regressor: tg, schedule: [*target]}
  TgR, from scratch: {regressor: tgr, schedule: [*target]}
