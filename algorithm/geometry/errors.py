"""The one error that callers are expected to show to a user."""


class InputError(ValueError):
    """A model or a setting cannot be used; the message names the cause in one line."""
