"""Edits that reshape the target's own parts after the exemplar's curves (section 7)."""
