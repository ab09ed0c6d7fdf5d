# TgR paper, section 4.2: tic-tac-toe from scratch, when the learner makes the first move.
seeds: 10
episodes: 700
environment: {type: tictactoe, opponent: optimal, first: learner}
evaluation: {every: 50}
variants:
  TG: {regressor: tg}
  TgR: {regressor: tgr}
