# @package _global_
# The models of `gpu`, on a Ray cluster with a GPU for each learner. The learners are most of the work.
defaults:
  - gpu

policy:
  device: cuda
ppo:
  problems: 128
  batch_size: 256
  zero: 1
cluster:
  learners: 4
  actors: 2
