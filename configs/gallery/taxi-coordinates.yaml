environment: {type: "taxi.py:Taxi", side: 4, encoding: coordinates}
evaluation:
  environment: {side: 8}
