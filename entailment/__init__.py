"""Problems, states, trees, proof notation, data sets and metrics. Nothing here needs torch."""
