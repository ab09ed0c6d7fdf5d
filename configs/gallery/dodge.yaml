environment: {type: "dodge.py:Dodge", width: 4}
evaluation:
  environment: {width: 12}
