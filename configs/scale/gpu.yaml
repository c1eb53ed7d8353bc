# @package _global_
# One machine with one large GPU, shared by the learner, an actor and the reward servers.
policy:
  model: google-t5/t5-large
warm_start:
  rate: 1e-4
  token_budget: 8192
ppo:
  rate: 3e-6
  token_budget: 8192
cluster:
  lag: 1
models:
  chunker: Qwen/Qwen2.5-7B-Instruct  # the paper's meta-llama/Llama-3.1-8B-Instruct is gated
  judge: Qwen/Qwen2.5-7B-Instruct
  alignment: sentence-transformers/all-mpnet-base-v2
  nli: cross-encoder/nli-deberta-v3-large
relation:
  base: cross-encoder/nli-deberta-v3-large
monotonicity:
  base: cross-encoder/nli-deberta-v3-large
controller:
  model: albert/albert-xxlarge-v2
controller_training:
  rate: 1e-5
  token_budget: 4096
retriever:
  model: sentence-transformers/all-mpnet-base-v2
retriever_training:
  rate: 3e-5
