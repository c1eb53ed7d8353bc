defaults:
  - schema
  - _self_
  - scale: laptop
  - data: sample
  - policy: full
  - reward: guarded
  - experiment: null

relation_training: {epochs: 1}
monotonicity_training: {epochs: 1}
