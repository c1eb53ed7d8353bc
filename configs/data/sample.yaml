# @package _global_
# A few dozen model-written problems, and a schedule short enough to watch.
data:
  name: sample
warm_start:
  epochs: 10
  batch_size: 8
ppo:
  updates: 8
  problems: 18
evaluation:
  every: 4
