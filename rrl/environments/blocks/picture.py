"""A state of the blocks world as a picture."""

from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

_LARGEST = 56  # pixels of a block
_ROOM = 900
_NAMED = ("#E69F00", "#56B4E9")  # the goal's A and B


def draw(stacks: Sequence[Sequence[str]], named: Sequence[str], goal: str) -> Image.Image:
    """A stack stands at its lowest block's own place, so that only the moved block moves."""
    blocks = sorted((block for stack in stacks for block in stack), key=lambda it: (len(it), it))
    size = max(2, min(_LARGEST, _ROOM // len(blocks)))
    pitch, floor = size + size // 4, 44 + size * len(blocks)
    image = Image.new("RGB", (max(240, 24 + pitch * len(blocks)), floor + 12), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(max(size * 2 // 5, 1))
    pen.text((12, 10), f"Goal: {goal}", "black", ImageFont.load_default(16))
    pen.rectangle((0, floor, image.width, image.height), "#777777")
    colours = dict(zip(named, _NAMED, strict=False))
    for stack in stacks:
        left = 12 + pitch * blocks.index(stack[0])
        for level, block in enumerate(stack):
            top = floor - size * (level + 1)
            pen.rectangle(
                (left, top, left + size, top + size), colours.get(block, "#E4E4E4"), "black"
            )
            if size >= 20:
                pen.text((left + size / 2, top + size / 2), block, "black", font, anchor="mm")
    return image
