# Defaults that differ from a setting's own: by learner, then kind of task, then type of task.
#
# `any` fits every learner or every type, and a user's class has the type `python`. A later entry
# of this order wins: any learner, the agent, the regressor; and in each, any type, then the type.
# Nothing here may depend on guidance, the schedule or the goal. Tuned on seeds from 100 up.

any:
  environment:
    pddl:
      guidance: {every: 10, traces: 6}  # random play seldom meets a goal

policy:
  environment:
    gymnasium:
      agent: {number_cost: 0.5}  # an observation has a fixed size, and little else than numbers

tg:
  environment:
    any:
      agent: &gaps
        targets: gaps
        exploration: mixed
        temperature: 0.12
        bootstrap_at_limit: false
        trace: 0.7
        replay: 1
        replay_rewarded: 1
        replay_steps: 60
      # Gaps move as the policy does, and a rare reward makes outliers of them.
      regressor: &moving {min_samples: 100, significance: 1e-4, robust: true, step_size: 0.005}
    blocks: &long_chains
      # One wrong move loses the episode, and that shows only at its end.
      agent:
        exploration: epsilon-greedy
        epsilon: 0.08
        discount: 0.95
        trace: 0.95
        replay_rewarded: 2
      regressor: {significance: 0.002}

tgr:
  environment:
    any:
      agent: *gaps
      # Gaps are noisy, so it is slower to forget, to revise and to prune than on labels.
      regressor: {<<: *moving, fading: 0.999, unexplained: 0.92, keep_margin: -0.5}
    blocks:
      <<: *long_chains
      # With a growing memory the trees get larger here, and play worse.
      regressor: {significance: 0.002, max_window: 0}
  data:
    ace:
      # A fixed set does not drift, and fading would prune weak but real tests.
      regressor: {fading: 1.0, min_samples: 100, significance: 0.001, keep_margin: 1.0}

rib:
  environment:
    any:
      agent: *gaps
      regressor: &pooling
        {distance: tests, elimination: pooled, prediction: mean, delta: 1.0, neighbours: 8}
    # Certain steps, one reward and the paper's own distance suit Q-values and their envelope.
    blocks:
      agent: &q_values
        targets: q-values
        exploration: boltzmann
        temperature: 0.05
        patience: 5
        bootstrap_at_limit: true
        trace: 0
        replay: 0
        replay_rewarded: 0
      regressor: &rising
        distance: walks
        elimination: contradicted
        prediction: envelope
        delta: 0.01
        neighbours: null
        max_variance: 0.3
  data: &averaging
    any:
      regressor: {prediction: mean, elimination: oldest, neighbours: 3, max_examples: 1000}

trendi:
  environment:
    any:
      agent: *gaps
      regressor: {<<: *pooling, improvement: 0.9}
    blocks:
      agent: *q_values
      regressor: {<<: *rising, improvement: 1.0, min_samples: 200}
  data: *averaging

kbr:
  environment:
    any:
      agent: *gaps
      # These two make the kernel agree with the weights of the chosen tests.
      regressor: {distance: tests, window: 200, rho: 0.5, noise: 1.0}
    blocks:
      agent: {<<: *q_values, exploration: epsilon-greedy}
      regressor:
        distance: walks
        window: null
        walk_length: 8
        directed: true
        beta: 1.0
        rho: 0.03
        noise: 0.01
  data:
    any:
      regressor: {noise: 0.05, step_size: 0.3, max_examples: 1000}

tabular:
  environment:
    any:
      agent: &plain {exploration: epsilon-greedy, epsilon: 0.2, discount: 0.95}

# Where every reward is positive, Boltzmann would keep to the first action that it tried.
python:
  environment:
    any:
      agent: *plain
