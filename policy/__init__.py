"""The T5 policy: it chooses premises, writes conclusions and values states."""
