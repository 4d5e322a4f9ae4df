"""Tabu search over edits (section 3)."""
