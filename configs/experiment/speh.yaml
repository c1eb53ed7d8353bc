# @package _global_
# SPEH's Table 1, and the first row of Table 2.
defaults:
  - override /search: speh

controller:
  folder: fit
  overlap: false
  pair_rates: [0.5, 0.25, 0.25, 0.25]
