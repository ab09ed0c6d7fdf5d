# Defaults that differ from a setting's own: by learner, then kind of task, then type of task.
#
# `any` fits every learner or every type, and a user's class has the type `python`. A later entry
# of this order wins: any learner, the agent, the regressor; and in each, any type, then the type.
# Nothing here may depend on guidance, the schedule or the goal. Tuned on seeds from 100 up.

any:
  environment:
    pddl:
      guidance: {every: 10, traces: 8}  # random play seldom meets a goal

policy:
  environment:
    gymnasium:
      agent: {number_cost: 0.5}  # an observation has a fixed size, and little else than numbers

tg:
  environment:
    blocks:
      regressor: {min_samples: 80}
      # Without replay, while rewards are rare, all of a tree's values sink.
      agent: &replaying
        exploration: epsilon-greedy
        epsilon: 0.04
        discount: 0.95
        bootstrap_at_limit: false
        trace: 0.85
        replay: 1
        replay_rewarded: 2
    tictactoe:
      regressor: {min_samples: 80}
      # A long memory would go on replaying games against an earlier opponent.
      agent: &replaying_recent {<<: *replaying, memory: 50}

tgr:
  environment:
    any:
      # Q-values move all the time, so it is slower to forget, to revise and to prune.
      regressor:
        min_samples: 80
        significance: 1e-5
        fading: 0.999
        unexplained: 0.92
        keep_margin: -0.5
    blocks:
      agent: *replaying
    tictactoe:
      agent: *replaying_recent
  data:
    ace:
      # A fixed set does not drift, and fading would prune weak but real tests.
      regressor: {fading: 1.0, min_samples: 100}

rib: &instances
  environment:
    any:
      regressor: &averaging
        prediction: mean
        elimination: oldest
        neighbours: 3
        max_examples: 1000
    # Values that only rise, and their envelope, suit certain steps and a single reward.
    blocks:
      regressor: &rising
        prediction: envelope
        elimination: contradicted
        neighbours: null
        max_examples: 5000
        max_variance: 0.2
      agent: {exploration: epsilon-greedy, bootstrap_at_limit: false}
    pddl:
      regressor: *rising
  data:
    any:
      regressor: *averaging

trendi: *instances

kbr:
  environment:
    any:
      regressor: &noisy {noise: 0.05, step_size: 0.3, max_examples: 1000}
    blocks:
      regressor:
        <<: &exact {noise: 0.01, step_size: 1.0, max_examples: 2500}
        walk_length: 8
        directed: true
        beta: 1.0
        rho: 0.03
      agent: {exploration: epsilon-greedy}
    tictactoe:
      agent: *replaying_recent
    pddl:
      regressor: *exact
  data:
    any:
      regressor: *noisy

tabular:
  environment:
    any:
      agent: {exploration: epsilon-greedy, epsilon: 0.2, discount: 0.95}
