"""Draws trees from left to right, with a row for each leaf."""

import unicodedata
from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rrl.trees.display import labels
from rrl.trees.shown import ShownTree
from rrl.trees.tree import Node

FONT_SIZE = 13
LETTER = 0.61 * FONT_SIZE  # the width of one, in the usual fonts of fixed width
MARGIN, PADDING, BOX_HEIGHT, ROW, GAP = 16, 8, 40, 50, 56
INK, FAINT, PAPER = "#1a1a1a", "#555555", "#ffffff"
LOWEST, HIGHEST = (247, 251, 255), (107, 174, 214)  # the light half of ColorBrewer's blues


def as_svg(trees: Sequence[ShownTree], classes: Sequence[str]) -> str:
    drawing = _Drawing()
    for number, shown in enumerate(trees):
        drawing.add(shown, labels.caption(shown, number, classes))
    return drawing.finish()


def _element(parent: Element, tag: str, **attributes: str | float) -> Element:
    written = {
        name.replace("_", "-"): value if isinstance(value, str) else f"{value:.1f}"
        for name, value in attributes.items()
    }
    return SubElement(parent, tag, written)


def _printable(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _width(text: str) -> float:
    return LETTER * sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in _printable(text))


class _Drawing:
    def __init__(self) -> None:
        self.svg = Element("svg", xmlns="http://www.w3.org/2000/svg")
        _element(self.svg, "rect", width="100%", height="100%", fill=PAPER)
        font = "DejaVu Sans Mono, Menlo, Consolas, monospace"
        self.canvas = _element(self.svg, "g", font_family=font, font_size=FONT_SIZE)
        self.right, self.bottom = 0.0, float(MARGIN)

    def add(self, shown: ShownTree, caption: str) -> None:
        values = [shown.summary(leaf)[0] for leaf in shown.tree.leaves()]
        self._digits = labels.digits_for(values)
        if caption:
            self._line(caption, "normal")
        for root in shown.tree.roots:
            self._line(labels.heading(root), "bold")
            self._subtree(root, shown, MARGIN, (min(values), max(values)))
            self.bottom += MARGIN

    def finish(self) -> str:
        width, height = f"{self.right + MARGIN:.0f}", f"{self.bottom:.0f}"
        self.svg.attrib |= {"width": width, "height": height, "viewBox": f"0 0 {width} {height}"}
        indent(self.svg)
        # As ASCII with character references, it survives any terminal's encoding.
        return tostring(self.svg).decode()

    def _line(self, text: str, weight: str) -> None:
        self._text(text, MARGIN, self.bottom + FONT_SIZE, font_weight=weight)
        self.bottom += 2 * FONT_SIZE

    def _text(self, text: str, x: float, y: float, fill: str = INK, **style: str) -> None:
        _element(self.canvas, "text", x=x, y=y, fill=fill, **style).text = _printable(text)
        self.right = max(self.right, x + _width(text))

    def _subtree(
        self, node: Node, shown: ShownTree, left: float, span: tuple[float, float]
    ) -> float:
        """Draws below all that is there, and returns the height of the node's middle."""
        count = sum(shown.summary(below)[1] for below in node.walk() if not below.children)
        value = shown.summary(node)[0]
        title = labels.question(node) if node.children else f"{value:.{self._digits}g}"
        note = labels.count(count, shown)
        right = left + max(_width(title), _width(note)) + 2 * PADDING
        if node.children:
            ends = [self._subtree(child, shown, right + GAP, span) for child in node.children]
            middle, fill = sum(ends) / 2, PAPER
            for answer, end in zip(("yes", "no"), ends, strict=True):
                route = f"M{right:.1f},{middle:.1f} h12 V{end:.1f} h{GAP - 12}"
                _element(self.canvas, "path", d=route, fill="none", stroke=FAINT)
                self._text(answer, right + 20, end - 5, FAINT)
        else:
            middle, fill = self.bottom + BOX_HEIGHT / 2, _shade(value, *span)
            self.bottom += ROW
        top, corner = middle - BOX_HEIGHT / 2, 0 if node.children else 8
        shape = {"x": left, "y": top, "width": right - left, "height": BOX_HEIGHT, "rx": corner}
        _element(self.canvas, "rect", **shape, fill=fill, stroke=INK)
        self._text(title, left + PADDING, middle - 3, font_weight="bold")
        self._text(note, left + PADDING, middle + FONT_SIZE, FAINT if node.children else INK)
        return middle


def _shade(value: float, lowest: float, highest: float) -> str:
    share = (value / 2 - lowest / 2) / (highest / 2 - lowest / 2 or 1)  # halves cannot overflow
    mixed = (round(low + share * (high - low)) for low, high in zip(LOWEST, HIGHEST, strict=True))
    return "#" + bytes(mixed).hex()
