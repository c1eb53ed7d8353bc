_target_: search.strategies.Greedy
