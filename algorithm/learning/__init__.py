"""Fitting the parameters in presets/."""
