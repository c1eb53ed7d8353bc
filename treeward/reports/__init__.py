"""Metric tables in each format, and the pages that show them."""
