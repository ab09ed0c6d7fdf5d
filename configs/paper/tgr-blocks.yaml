# TgR paper, figure 4, left: on(A,B) with 13 blocks, after three easier tasks or from scratch.
# The text gives no length for the target task.
seeds: 10
environment: {type: blocks}
evaluation: {every: 100, episodes: 100}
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
  memory: 250
regressor: {min_samples: 80, robust: false, step_size: 0}
variants:
  TG, transfer:
    regressor: &tg {type: tg, significance: 0.001}
    schedule: &transfer
      - {episodes: 300, environment: {goal: "clear(A)", blocks: 4}}
      - {episodes: 300, environment: {goal: "clear(A), clear(B)", blocks: 7}}
      - {episodes: 400, environment: {goal: "on(A,B)", blocks: 10}}
      - &target {episodes: 1000, environment: {goal: "on(A,B)", blocks: 13}}
  TgR, transfer:
    regressor: &tgr
      {type: tgr, significance: 0.001, fading: 0.999, max_window: 5000, unexplained: 0.92, keep_margin: -0.5}
    schedule: *transfer
  TG, from scratch: {regressor: *tg, schedule: [*target]}
  TgR, from scratch: {regressor: *tgr, schedule: [*target]}
  # The paper's Q-learning has no traces and no replay.
  TG, transfer, plain:
    regressor: *tg
    schedule: *transfer
    agent: &plain {trace: 0, replay: 0, replay_rewarded: 0, discount: 0.9, epsilon: 0.05}
  TgR, transfer, plain: {regressor: *tgr, schedule: *transfer, agent: *plain}
  TG, from scratch, plain: {regressor: *tg, schedule: [*target], agent: *plain}
  TgR, from scratch, plain: {regressor: *tgr, schedule: [*target], agent: *plain}
