environment: {type: "library.py:Library", books: 7, authors: 3}
evaluation:
  environment: {books: 21, authors: 9}
