"""The public functions, and the worker that serves them."""
