"""A board as a picture: the learner's marks are crosses."""

from PIL import Image, ImageDraw, ImageFont

_CELL, _MARGIN, _INSET = 90, 28, 20  # pixels


def draw(mine: int, theirs: int) -> Image.Image:
    end = _MARGIN + 3 * _CELL
    image = Image.new("RGB", (end + _MARGIN // 2,) * 2, "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(16)
    for place, (column, row) in enumerate(zip("abc", "123", strict=True)):
        start = _MARGIN + place * _CELL
        pen.text((start + _CELL / 2, _MARGIN / 2), column, "#555555", font, anchor="mm")
        pen.text((_MARGIN / 2, start + _CELL / 2), row, "#555555", font, anchor="mm")
        if place:
            pen.line((start, _MARGIN, start, end), "#777777", 2)
            pen.line((_MARGIN, start, end, start), "#777777", 2)
    for cell in range(9):
        top, left = (_MARGIN + at * _CELL + _INSET for at in divmod(cell, 3))
        bottom, right = top + _CELL - 2 * _INSET, left + _CELL - 2 * _INSET
        if mine >> cell & 1:
            pen.line((left, top, right, bottom), "#0072B2", 7)
            pen.line((left, bottom, right, top), "#0072B2", 7)
        elif theirs >> cell & 1:
            pen.ellipse((left, top, right, bottom), outline="#D55E00", width=7)
    return image
