environment: {type: "market.py:Market", goods: 3}
evaluation:
  environment: {goods: 9}
