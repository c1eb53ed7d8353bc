"""SPEH's controller, which scores facts, steps and states."""
