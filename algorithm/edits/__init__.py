"""The edits that take one assembly to the next (sections 3 and 6)."""
