environment: {type: "boxworld.py:BoxWorld", crates: 3, towns: 3}
evaluation:
  environment: {crates: 8, towns: 6}
