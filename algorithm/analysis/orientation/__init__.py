"""Which way is up, which is the front, and what kind of thing a model is."""
