"""Library: lend each reader a book that was written by an author of a book that they liked.

A loan that pleases earns 5, with noise. A book that the reader has read already costs 1.
"""

from typing import NamedTuple


class Visit(NamedTuple):
    authors: tuple  # of each book
    liked: frozenset
    disliked: frozenset


class Library:
    max_steps = 6

    def __init__(self, books=7, authors=3):
        self.books, self.authors = range(books), range(authors)

    def reset(self, rng):
        read = rng.sample(self.books, 1 + len(self.books) // 4)
        authors = tuple(rng.choice(self.authors) for _ in self.books)
        return Visit(authors, frozenset(read[::2]), frozenset(read[1::2]))

    def facts(self, visit):
        facts = [("wrote", f"a{author}", f"b{book}") for book, author in enumerate(visit.authors)]
        facts += [("liked", f"b{book}") for book in visit.liked]
        return facts + [("disliked", f"b{book}") for book in visit.disliked]

    def actions(self, visit):
        return [("lend", f"b{book}") for book in self.books]

    def _worth(self, visit, action):
        book = int(action[1][1:])
        if book in visit.liked | visit.disliked:
            return -1
        return 5 * any(visit.authors[book] == visit.authors[other] for other in visit.liked)

    def step(self, visit, action, rng):
        return self.reset(rng), self._worth(visit, action) + rng.gauss(0, 2), False, False

    def guide(self, visit, rng):
        return max(self.actions(visit), key=lambda action: self._worth(visit, action))
