# @package _global_
# A few CPU cores. The dataclasses' default models are the small ones.
scoring:
  similarity: token-f1
