environment: {type: "colouring.py:Colouring", regions: 6}
evaluation:
  environment: {regions: 18}
