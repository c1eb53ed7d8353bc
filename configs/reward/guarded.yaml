_target_: actors.rewards.guarded.Guarded
