# @package _global_
# NLDR, Table 7: natural logic against three neural judges.
defaults:
  - nldr

hydra:
  sweeper:
    params:
      reward: nldr,nli,llm_llama,llm_deepseek
