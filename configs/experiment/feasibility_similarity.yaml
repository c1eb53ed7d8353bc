# @package _global_
# SPEH's Table 3.
defaults:
  - override /search: metgen

controller:
  folder: fit
  overlap: false
  pair_rates: [0.5, 0, 0, 0]
  feasibility: similarity
