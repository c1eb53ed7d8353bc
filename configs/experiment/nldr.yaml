# @package _global_
# NLDR's method, with the settings that it takes from SEER. `scale=` chooses the models.
defaults:
  - override /policy: t5_only
  - override /reward: nldr
  - override /search: nldr

policy:
  encode_once: false
  copy_words: false
models:
  relation: fit
  monotonicity: fit
rollout:
  conclusion_temperature: 1.0
  stop_similarity: 1.0
  stop_measure: ${scoring.similarity}  # The paper's BLEURT, except at laptop scale, which does without it.
ppo:
  updates: 330  # one pass over EntailmentBank's training problems
  problems: 4  # about 12 steps, SEER's buffer
  episodes: 1
  epochs: 2
  batch_size: 3
  rate: 2e-6
  gamma: 0.95
  gae_lambda: 0.0
  successor: parent
  clip: 0.2
  entropy: ${by_task:${data.task},1e-4,1e-3}
  center: false
  critic_updates: 0
  kl: 0.0
  supervised: 0.0
evaluation:
  every: 110
