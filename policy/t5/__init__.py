"""The policy's T5: its input, its forward pass, and how it points at premises and writes conclusions."""
