"""What the verifier's model learns from, and how."""
