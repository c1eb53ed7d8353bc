"""Judges whether a tree supports its hypothesis."""
