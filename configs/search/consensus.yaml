# Its settings stay in its class, so that `search._target_=` alone can name a user's own search.
_target_: search.strategies.Consensus
