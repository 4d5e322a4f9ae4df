"""The changes of shape that fit a piece into its new place."""
