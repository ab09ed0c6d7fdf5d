environment: {type: "knapsack.py:Knapsack", items: 8}
evaluation:
  environment: {items: 24}
