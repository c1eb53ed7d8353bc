# @package _global_
policy:
  overlap: false
