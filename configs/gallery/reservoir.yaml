environment: {type: "reservoir.py:Reservoir", tanks: 3}
evaluation:
  environment: {tanks: 8}
