# @package _global_
# NLDR, Table 6: without the dynamic reward, and without natural logic.
defaults:
  - nldr

hydra:
  sweeper:
    params:
      reward: nldr,fixed,nli
