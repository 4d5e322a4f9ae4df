"""The finishes' names, apart from the code that needs SciPy."""

FINISHES = ("frame", "surface", "soft", "metal")
