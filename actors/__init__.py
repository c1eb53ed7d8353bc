"""Batched episodes and their rewards."""
