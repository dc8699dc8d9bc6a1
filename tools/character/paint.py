"""The texture. Each patch wraps a tube: x runs around it with the front in the middle, and y along it."""

from PIL import Image, ImageDraw

SIZE = 128

SKIN, BLUSH, INK, IRIS, WHITE = "#ffd2a6", "#f79a86", "#2b1c38", "#3d7fd0", "#fff8ec"
HAIR, HAIR_LIGHT, HAIR_DARK = "#ee6a2c", "#ffab4a", "#c43f2a"
CLOTH, CLOTH_LIGHT, TROUSERS = "#1d9c9a", "#6fe0c8", "#54448c"
LEATHER, LEATHER_LIGHT, GOLD = "#84472e", "#bf7c48", "#ffcf48"
SCARF, STEEL, GLOW = "#d42f5b", "#b4cce6", "#6ff5e6"

# Left, top, width and height of each patch, then its bands from top to bottom as (colour, where it ends in 0..1).
PATCHES: dict[str, tuple[tuple[int, int, int, int], list[tuple[str, float]]]] = {
    "head": ((0, 0, 128, 64), [(SKIN, 1)]),
    "tunic": ((0, 64, 64, 32), [(CLOTH, 0.46), (LEATHER, 0.63), (CLOTH, 0.86), (GOLD, 1)]),
    "hair": ((64, 64, 64, 32), [(HAIR, 0.8), (HAIR_DARK, 1)]),
    "lock": ((0, 96, 8, 32), [(HAIR, 0.3), (HAIR_LIGHT, 0.47), (HAIR, 1)]),
    "ponytail": ((8, 96, 24, 32), [(HAIR, 0.74), (HAIR_DARK, 1)]),
    "arm": ((32, 96, 8, 32), [(CLOTH, 0.33), (WHITE, 0.43), (SKIN, 0.62), (LEATHER_LIGHT, 1)]),
    "leg": ((40, 96, 8, 32), [(TROUSERS, 0.46), (LEATHER_LIGHT, 0.68), (LEATHER, 1)]),
    "scarf": ((48, 96, 8, 32), [(SCARF, 0.68), (GOLD, 0.8), (SCARF, 1)]),
    "blade": ((56, 96, 16, 32), [(STEEL, 1)]),
    "shield": ((72, 96, 8, 32), [(GLOW, 0.19), (GOLD, 0.26), (TROUSERS, 0.44), (STEEL, 0.66), (LEATHER, 1)]),
    "skin": ((80, 96, 8, 32), [(SKIN, 1)]),
    "leather": ((88, 96, 8, 32), [(LEATHER, 1)]),
    "glove": ((96, 96, 8, 32), [(LEATHER_LIGHT, 1)]),
    "gold": ((104, 96, 8, 32), [(GOLD, 1)]),
    "collar": ((112, 96, 8, 32), [(SCARF, 1)]),
    "ribbon": ((120, 96, 8, 32), [(CLOTH_LIGHT, 1)]),
}


def paint_face(pen: ImageDraw.ImageDraw) -> None:
    """Features are large and plain, since the head is about twenty pixels wide in a sprite."""
    for side in (-1, 1):

        def box(near: int, top: int, far: int, bottom: int, side: int = side) -> tuple[int, int, int, int]:
            left, right = sorted((64 + side * near, 64 + side * far))
            return left, top, right - 1, bottom - 1

        pen.rectangle(box(9, 39, 16, 42), BLUSH)
        pen.rectangle(box(5, 29, 13, 37), WHITE)
        pen.rectangle(box(5, 28, 11, 38), INK)
        pen.rectangle(box(5, 35, 11, 38), IRIS)
        pen.rectangle(box(6, 27, 14, 29), INK)
    pen.polygon([(60, 41), (67, 41), (65, 43), (62, 43)], HAIR_DARK)


def atlas() -> Image.Image:
    image = Image.new("P", (SIZE, SIZE))
    pen = ImageDraw.Draw(image)
    for (left, top, width, height), bands in PATCHES.values():
        for color, end in reversed(bands):
            pen.rectangle((left, top, left + width - 1, top + round(end * height) - 1), color)
    paint_face(pen)
    pen.rectangle((30, 64, 33, 78), CLOTH_LIGHT)  # the tunic's front
    pen.rectangle((28, 78, 35, 84), GOLD)  # the buckle
    for strand, left in enumerate(range(64, 128, 4)):  # a ring of shine on the hair
        pen.rectangle((left, 74, left + 3, 75 + strand % 2), HAIR_LIGHT)
    for strand, left in enumerate(range(8, 32, 4)):
        pen.rectangle((left, 106, left + 3, 107 + 2 * (strand % 2)), HAIR_LIGHT)
        pen.rectangle((left, 115 + 5 * (strand % 2), left + 3, 127), HAIR_DARK)
    for left in (56, 68):  # the blade's upper bevels
        pen.rectangle((left, 96, left + 3, 127), WHITE)
    return image
