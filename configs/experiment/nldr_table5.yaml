# @package _global_
# NLDR, Table 5: Task 3.
defaults:
  - nldr

data:
  task: 3
