# TgR paper, section 4.2: tic-tac-toe from scratch, when the learner makes the first move.
seeds: 10
episodes: 700
environment: {type: tictactoe, opponent: optimal, first: learner}
evaluation: {every: 50}
variants:
  TG: {regressor: tg}
  TgR: {regressor: tgr}
  # The paper's Q-learning has no traces and no replay.
  TG, plain:
    regressor: tg
    agent: &plain
      {trace: 0, replay: 0, replay_rewarded: 0, discount: 0.9, exploration: boltzmann, temperature: 0.02}
  TgR, plain: {regressor: tgr, agent: *plain}
