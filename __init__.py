"""Shape Style: give plain models the style of one you love."""
