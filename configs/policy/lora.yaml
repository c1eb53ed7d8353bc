# @package _global_
policy:
  lora_rank: 16
warm_start:
  rate: 1e-3
ppo:
  rate: 5e-5
