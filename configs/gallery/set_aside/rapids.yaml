environment: {type: "rapids.py:Rapids", stretches: 4, width: 4}
evaluation:
  environment: {stretches: 9, width: 7}
