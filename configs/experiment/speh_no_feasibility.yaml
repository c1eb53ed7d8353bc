# @package _global_
# SPEH's Table 2, without step feasibility.
defaults:
  - override /search: speh

controller:
  folder: fit
  overlap: false
  pair_rates: [0.5, 0.25, 0.25, 0.25]
  hypothesis_aware: false
  feasibility: none
