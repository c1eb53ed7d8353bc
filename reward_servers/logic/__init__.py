"""Natural logic as pure functions: words, alignment, relations, projection and the automata."""
