environment: {type: "adverts.py:Adverts", people: 5, products: 4}
evaluation:
  environment: {people: 15, products: 12}
