# @package _global_
# METGEN, in SPEH's Tables 1 and 3.
defaults:
  - override /search: metgen

controller:
  folder: fit
  overlap: false
  pair_rates: [0.5, 0, 0, 0]
  hypothesis_aware: false
  feasibility: none
