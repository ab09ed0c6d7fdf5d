environment: {type: "tricks.py:Tricks", cards: 4, suits: 2, ranks: 9}
evaluation:
  environment: {cards: 10, suits: 4, ranks: 20}
