"""The model behind each role."""
