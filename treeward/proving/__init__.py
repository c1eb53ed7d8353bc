"""Trees and verdicts for a user's own sentences."""
