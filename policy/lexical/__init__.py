"""The overlap scorer, which rates premises by their words and by what the training trees did with them."""
