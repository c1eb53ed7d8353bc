"""The reward servers that a job starts, on this machine or on a cluster's nodes."""
