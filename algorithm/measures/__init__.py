"""Compatibility (section 5.1), style distance (section 3) and the function guard."""
