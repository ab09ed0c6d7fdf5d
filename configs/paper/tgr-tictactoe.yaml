# TgR paper, figure 4, right: against the optimal player, after an easier one or from scratch.
# Its seven points within 300 games imply a test every 50. It gives no length for the target task.
seeds: 10
environment: {type: tictactoe}
evaluation: {every: 50}
agent:  # Q-learning with traces and replay, whatever the defaults
  targets: q-values
  reward_scale: 1
  exploration: epsilon-greedy
  epsilon: 0.04
  discount: 0.95
  bootstrap_at_limit: false
  trace: 0.85
  replay: 1
  replay_rewarded: 2
  replay_steps: null
  memory: 50
regressor: {min_samples: 80, robust: false, step_size: 0}
variants:
  TG, transfer:
    regressor: &tg {type: tg, significance: 0.001}
    schedule: &transfer
      - {episodes: 300, environment: {opponent: lookahead}}
      - &target {episodes: 700, environment: {opponent: optimal}}
  TgR, transfer:
    regressor: &tgr
      {type: tgr, significance: 0.001, fading: 0.999, max_window: 5000, unexplained: 0.92, keep_margin: -0.5}
    schedule: *transfer
  TG, from scratch: {regressor: *tg, schedule: [*target]}
  TgR, from scratch: {regressor: *tgr, schedule: [*target]}
  # The paper's Q-learning has no traces and no replay. With fewer examples, trees must split sooner.
  TG, transfer, plain:
    regressor: &quick_tg {type: tg, min_samples: 30, significance: 0.001}
    schedule: *transfer
    agent: &plain
      {trace: 0, replay: 0, replay_rewarded: 0, discount: 0.9, exploration: boltzmann, temperature: 0.02}
  TgR, transfer, plain:
    regressor: &quick_tgr {<<: *tgr, min_samples: 30}
    schedule: *transfer
    agent: *plain
  TG, from scratch, plain: {regressor: *quick_tg, schedule: [*target], agent: *plain}
  TgR, from scratch, plain: {regressor: *quick_tgr, schedule: [*target], agent: *plain}
