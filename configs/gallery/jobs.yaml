environment: {type: "jobs.py:Jobs", orders: 8}
evaluation:
  environment: {orders: 24}
