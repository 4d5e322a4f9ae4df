"""Mesh to Shape: frame, elements, symmetry, slots and graph (section 4)."""
