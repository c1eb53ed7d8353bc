defaults:
  - speh
  - _self_
proposer: policy
path_weight: 1.0
