# TgR paper, section 4.2: tic-tac-toe from scratch, when the learner makes the first move.
seeds: 10
episodes: 700
environment: {type: tictactoe, opponent: optimal, first: learner}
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
  TG:
    regressor: &tg {type: tg, significance: 0.001}
  TgR:
    regressor: &tgr
      {type: tgr, significance: 0.001, fading: 0.999, max_window: 5000, unexplained: 0.92, keep_margin: -0.5}
  # The paper's Q-learning has no traces and no replay. With fewer examples, trees must split sooner.
  TG, plain:
    regressor: {type: tg, min_samples: 30, significance: 0.001}
    agent: &plain
      {trace: 0, replay: 0, replay_rewarded: 0, discount: 0.9, exploration: boltzmann, temperature: 0.02}
  TgR, plain: {regressor: {<<: *tgr, min_samples: 30}, agent: *plain}
