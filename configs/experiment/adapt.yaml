# @package _global_
# PPO alone, on problems that need no gold trees.
defaults:
  - override /reward: valid

data:
  task: 2
policy:
  folder: shipped
warm_start:
  epochs: 0
ppo:
  updates: 32
  problems: 16
  episodes: 4
  epochs: 1
  batch_size: 48
  rate: 3e-4
  head_rate: 1e-3
  critic_updates: 0
  baseline: group
  separate: true
  kl: 0
  supervised: 0
evaluation:
  every: 8
  probe: 48
