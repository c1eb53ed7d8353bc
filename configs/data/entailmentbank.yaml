# @package _global_
data:
  name: entailmentbank
