"""Generated logic problems: a formal world with exact truth, worded in varied English."""
