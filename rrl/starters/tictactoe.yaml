# Learning not to lose at tic-tac-toe. Run it with: rrl run tictactoe.yaml
seeds: 3
episodes: 500
environment:
  type: tictactoe
  opponent: lookahead     # optimal, minimax, lookahead or random; it moves first

evaluation: {every: 50, episodes: 200}     # the score is the share of games not lost

variants:                 # label: changes to this config
  TgR: {regressor: {type: tgr}}
  Policy: {agent: {type: policy}}          # learns a ranking of moves, and takes no regressor
