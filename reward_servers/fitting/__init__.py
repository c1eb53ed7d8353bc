"""Data and objectives for the relation and monotonicity classifiers."""
