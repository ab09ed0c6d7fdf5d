environment: {type: "chests.py:Chests", chain: 3}
evaluation:
  environment: {chain: 10}
