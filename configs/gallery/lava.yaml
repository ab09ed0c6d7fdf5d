environment: {type: "lava.py:Lava", side: 5}
evaluation:
  environment: {side: 10}
