"""Hydra's config groups, and the dataclasses that they are checked against."""
