_target_: actors.rewards.nldr.Nldr
score: eq5
signed: false
