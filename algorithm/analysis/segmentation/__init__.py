"""The ways in which a model is divided into elements (section 4)."""
