"""Pieces and their warps, and the finished mesh they make."""
