"""Semantic deformation flows (Yumer and Mitra 2016)."""
