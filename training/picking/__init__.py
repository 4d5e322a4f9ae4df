"""Fits the score by which targets are picked to real transfers."""
