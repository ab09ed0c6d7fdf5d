# Does an easier goal help with a harder one? Run it with: rrl run transfer.yaml
# `rrl plot results/transfer --align` starts both curves at the start of the harder task.
seeds: 3
environment: {type: blocks}
regressor: {type: tgr}    # it can restructure its tree when the task changes
guidance: {every: 50, traces: 5}
evaluation: {every: 50, episodes: 100}     # tests follow the current stage

variants:
  transfer:
    schedule:             # the learner carries over from stage to stage
      - episodes: 300
        environment:
          goal: clear(A)
          blocks: 4
      - episodes: 500
        environment:
          goal: on(A,B)
          blocks: 5
  from scratch:
    episodes: 500
    environment:
      goal: on(A,B)
      blocks: 5
