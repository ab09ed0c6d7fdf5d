environment: {type: "forager.py:Forager", species: 4, bushes: 3}
evaluation:
  environment: {species: 12, bushes: 6}
