"""The stages of a training run: supervised ones, PPO, and the evaluations between them."""
