environment: {type: "taxi.py:Taxi", side: 4, encoding: cells}
evaluation:
  environment: {side: 8}
