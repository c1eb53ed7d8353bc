# @package _global_
# T5 and the word-overlap scorer choose premises together, and T5's own weights are tuned.
policy: {}
