# @package _global_
# T5 still writes the conclusions.
policy:
  pointer: false
