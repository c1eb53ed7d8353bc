"""The RLlib algorithm, and the processes that it runs on."""
