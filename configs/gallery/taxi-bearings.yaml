environment: {type: "taxi.py:Taxi", side: 4, encoding: bearings}
evaluation:
  environment: {side: 8}
