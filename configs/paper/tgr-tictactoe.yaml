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
  # The paper's Q-learning has no traces and no replay. With fewer examples, trees must split sooner.
  TG, transfer, plain:
    regressor: &tg {type: tg, min_samples: 30, significance: 0.001}
    schedule: *transfer
    agent: &plain
      {trace: 0, replay: 0, replay_rewarded: 0, discount: 0.9, exploration: boltzmann, temperature: 0.02}
  TgR, transfer, plain:
    regressor: &tgr {type: tgr, min_samples: 30, significance: 0.001}
    schedule: *transfer
    agent: *plain
  TG, from scratch, plain: {regressor: *tg, schedule: [*target], agent: *plain}
  TgR, from scratch, plain: {regressor: *tgr, schedule: [*target], agent: *plain}
