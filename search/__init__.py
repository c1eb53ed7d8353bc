"""Finding a tree: greedy decoding, and SPEH's beam search with its controller."""
