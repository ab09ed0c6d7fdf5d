# TgR paper, section 4.2: tic-tac-toe from scratch, when the learner makes the first move.
seeds: 10
episodes: 700
environment: {type: tictactoe, opponent: optimal, first: learner}
evaluation: {every: 50}
variants:
  TG: {regressor: tg}
  TgR: {regressor: tgr}
  # The paper's Q-learning has no traces and no replay. With fewer examples, trees must split sooner.
  TG, plain:
    regressor: {type: tg, min_samples: 30, significance: 0.001}
    agent: &plain
      {trace: 0, replay: 0, replay_rewarded: 0, discount: 0.9, exploration: boltzmann, temperature: 0.02}
  TgR, plain: {regressor: {type: tgr, min_samples: 30, significance: 0.001}, agent: *plain}
