defaults:
  - speh
  - _self_
rollback: 0
filter: false
