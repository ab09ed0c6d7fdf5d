environment: {type: "kitchen.py:Kitchen", guests: 2}
evaluation:
  environment: {guests: 6}
