"""What each part of a model is: its role, its form, and how the parts make up the whole."""
