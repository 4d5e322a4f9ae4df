"""From an assembly to a mesh with both models' attributes and materials."""
