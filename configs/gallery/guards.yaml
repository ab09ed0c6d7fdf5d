environment: {type: "guards.py:Guards", crossings: 8}
evaluation:
  environment: {crossings: 24}
