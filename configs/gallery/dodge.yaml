environment: {type: "dodge.py:Dodge", width: 6}
evaluation:
  environment: {width: 12}
