# @package _global_
# SPEH's Table 2 without state error handling, which is also Table 3's feasibility by distance.
defaults:
  - override /search: metgen

controller:
  folder: fit
  overlap: false
  pair_rates: [0.5, 0, 0, 0]
