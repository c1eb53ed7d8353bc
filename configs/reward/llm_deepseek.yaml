# @package _global_
# NLDR, Table 7.
reward:
  _target_: actors.rewards.nldr.Nldr
  score: llm
models:
  judge: deepseek-ai/DeepSeek-R1-Distill-Llama-8B
  judge_thinking_tokens: 256
