_target_: actors.rewards.valid.Valid
fee: 0.2
gold: 0.0
