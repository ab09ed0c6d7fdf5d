environment: {type: "lift.py:Lift", floors: 4, people: 3}
evaluation:
  environment: {floors: 10, people: 8}
