"""Sorting: order a shelf of books by height, by swapping neighbours. Each swap costs 0.001."""

from itertools import pairwise


class Sorting:
    def __init__(self, books=4):
        self.books, self.max_steps = [f"b{number}" for number in range(books)], 2 * books**2

    def reset(self, rng):
        while True:
            shelf = tuple(zip(rng.sample(range(10, 60), len(self.books)), self.books, strict=True))
            if list(shelf) != sorted(shelf):
                return shelf

    def facts(self, shelf):
        neighbours = [("left_of", left[1], right[1]) for left, right in pairwise(shelf)]
        return neighbours + [("height", book, height) for height, book in shelf]

    def actions(self, shelf):
        return [("swap", left[1], right[1]) for left, right in pairwise(shelf)]

    def step(self, shelf, action, rng):
        at = [book for _, book in shelf].index(action[1])
        shelf = (*shelf[:at], shelf[at + 1], shelf[at], *shelf[at + 2 :])
        return shelf, -0.001, list(shelf) == sorted(shelf), False

    def guide(self, shelf, rng):
        return next(("swap", left[1], right[1]) for left, right in pairwise(shelf) if left > right)
