environment: {type: "sorting.py:Sorting", books: 4}
evaluation:
  environment: {books: 10}
