defaults:
  - schema
  - _self_
  - scale: laptop
  - data: sample
  - policy: full
  - reward: guarded
  - search: consensus
  - experiment: null

policy:
  encode_once: true
  copy_words: true
  scorer_epochs: ${warm_start.epochs}
relation_training: {epochs: 1, batch_size: 32, rate: 1e-3}
monotonicity_training: {epochs: 1, batch_size: 32, rate: 1e-3}
controller_training: {epochs: 2, batch_size: 16, rate: 1e-4, head_rate: 2e-3, token_budget: 16384}
retriever_training: {epochs: 4, batch_size: 1, rate: 1e-4}
verifier_training: {epochs: 1, batch_size: 32, rate: 7e-4, head_rate: 1e-3}
