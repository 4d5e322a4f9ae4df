"""Blender's data to the algorithm's arrays, and back."""
