"""What an exemplar offers, read once for any number of targets."""
