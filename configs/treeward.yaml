defaults:
  - schema
  - _self_
  - scale: laptop
  - data: sample
  - policy: full
  - reward: guarded
  - experiment: null

relation_training: {epochs: 1, batch_size: 32, rate: 1e-3}
monotonicity_training: {epochs: 1, batch_size: 32, rate: 1e-3}
