# An environment of your own. Keys other than `type` and `bias` go to the class's constructor.
seeds: 2
episodes: 500
environment:
  type: workshop.py:Workshop
  parts: 4
  slip: 0.1
agent: {type: policy}
evaluation:
  environment: {parts: 8}    # tested on larger machines than it learns on
