_target_: actors.rewards.nldr.Nldr
score: llm
