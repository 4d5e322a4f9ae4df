"""Alternatives in a scene: building, showing, keeping and discarding them."""
