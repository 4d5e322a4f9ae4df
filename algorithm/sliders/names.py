"""The categories that have sliders, in the order of the network's outputs. Needs no SciPy."""

PARTLESS = ("car", "shoe", "airplane")
"""Kinds whose parts have no roles. Each is a category of its own."""
CATEGORIES = ("furniture", "lamp", "vessel", "cutlery", *PARTLESS)
HANGING = "ceiling lamp"
UNKNOWN = "unknown"
NAMES = (*CATEGORIES, HANGING, UNKNOWN)
"""What the recognizer of points tells apart."""
