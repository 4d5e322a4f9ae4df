"""Trains the part labeller: `python -m shape_style.training.parts CORPUS`."""
