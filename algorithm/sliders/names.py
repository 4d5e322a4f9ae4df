"""The categories that have sliders, in the order of the network's outputs. Needs no SciPy."""

CATEGORIES = ("furniture", "lamp", "vessel", "cutlery", "car", "shoe", "airplane")
FRAMED = {"furniture": "table", "lamp": "standing", "vessel": "vessel", "cutlery": "cutlery"}
"""The categories that `find_frame` knows, each with one of its kinds."""
HANGING = "ceiling lamp"
UNKNOWN = "unknown"
NAMES = (*CATEGORIES, HANGING, UNKNOWN)
"""What the recognizer tells apart."""
