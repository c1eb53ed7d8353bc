"""Checks and times the GPU path on random weights. It needs no network, Ray or DeepSpeed."""
