"""Trains the sliders' networks. Only this folder needs PyTorch, and it is not shipped."""
