# TRENDI paper, figure 5: the four regressors on the goal stack.
seeds: 10
episodes: 500
environment:
  type: blocks
  goal: stack
  blocks: 3..5
guidance:
  every: 50
  traces: 5
  environment: {blocks: 10}
evaluation:
  every: 100
  episodes: 200
  environment: {blocks: 3..10}
agent:  # the paper's Q-learning, whatever the defaults
  targets: q-values
  reward_scale: 1
  patience: 0
  discount: 0.9
  trace: 0
  replay: 0
  replay_rewarded: 0
variants:
  TG:  # its sample size is tuned: at 200 it splits only twice in such a short run
    regressor: {type: tg, min_samples: 30, significance: 0.001, robust: false, step_size: 0}
    agent: {exploration: boltzmann, temperature: 0.02, bootstrap_at_limit: true}
  RIB:
    regressor: &rib
      type: rib
      max_variance: 0.1
      prediction: discounted
      neighbours: 10
      elimination: dominated
      delta: 0.01
      max_examples: 5000
    agent: &stores {exploration: boltzmann, temperature: 0.05, bootstrap_at_limit: false}
  TRENDI:
    regressor: {<<: *rib, type: trendi, min_samples: 100, max_variance: 0.2, improvement: 1.0}
    agent: *stores
  KBR:
    regressor:
      type: kbr
      distance: walks
      walk_length: 8
      directed: true
      beta: 1.0
      rho: 0.03
      noise: 0.01
      step_size: 1.0
      max_examples: 2500
    agent: {exploration: epsilon-greedy, epsilon: 0.3, bootstrap_at_limit: true}
