"""The categories that have sliders, in the order of the network's outputs. Needs no SciPy."""

PARTLESS = ("car", "shoe", "airplane")
"""Kinds whose parts have no roles. Each is a category of its own."""
CATEGORIES = ("furniture", "lamp", "vessel", "cutlery", *PARTLESS)
HANGING = "ceiling lamp"
UNKNOWN = "unknown"
NAMES = (*CATEGORIES, HANGING, UNKNOWN)
"""What the recognizer of points tells apart."""
BENDING = "curvy"
"""The attribute that adds the edge loops that it needs."""
SIZES = {
    "width": "Wider, where it is plain",
    "depth": "Deeper from front to back, where it is plain",
    "height": "Taller, where it is plain",
}
"""The sliders that every mesh has after its category's five, in the order of the axes."""
