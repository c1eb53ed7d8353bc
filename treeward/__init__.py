"""Treeward: distributed reinforcement learning of entailment trees."""
