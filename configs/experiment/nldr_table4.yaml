# @package _global_
# NLDR, Table 4: Tasks 1 and 2.
defaults:
  - nldr

hydra:
  sweeper:
    params:
      data.task: 1,2
