# @package _global_
# NLDR, Table 7.
reward:
  _target_: actors.rewards.nldr.Nldr
  score: llm
models:
  judge: meta-llama/Llama-3.1-8B-Instruct
