"""How any stage of an edit says that it cannot be made."""

DISTORTED = "distort them out of recognition"


class Refusal(Exception):
    """An edit cannot be made. The message follows "it would"."""
