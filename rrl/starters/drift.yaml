# Classifying scenes while the concept changes. Run it with: rrl run drift.yaml
seeds: 3
data:
  type: bongard
  noise: 0.0              # the share of training labels that are flipped

schedule:                 # the learner is not told of the change
  - examples: 3000
    data:
      concept: triangle(X), in(X,Y), circle(Y)
  - examples: 3000
    data:
      concept: circle(X), in(X,Y), triangle(Y)

evaluation: {every: 250, examples: 500}

variants:                 # label: changes to this config
  TG: {regressor: {type: tg}}
  TgR: {regressor: {type: tgr}}
