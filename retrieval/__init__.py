"""Finding the facts for a hypothesis in a corpus."""
