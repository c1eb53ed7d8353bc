"""Supervised training and PPO on one DeepSpeed engine."""
