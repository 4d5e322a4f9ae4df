"""Semantic sliders on a scene's models."""
