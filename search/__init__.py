"""Ways to find the best tree with trained models."""
