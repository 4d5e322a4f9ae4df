"""Making a mesh fit to be taken apart, on a copy."""
