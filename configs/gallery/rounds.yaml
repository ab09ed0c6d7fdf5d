environment: {type: "rounds.py:Rounds", junctions: 9}
evaluation:
  environment: {junctions: 27}
