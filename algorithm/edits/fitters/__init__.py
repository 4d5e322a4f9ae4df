"""The ways in which a borrowed part is fitted to its site (section 6)."""
