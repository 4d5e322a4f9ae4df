"""Meshes, samples, rays and cuts, with no knowledge of furniture."""
