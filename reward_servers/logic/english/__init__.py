"""English sentences read into formulas by rule. What the rules do not cover stays one opaque statement."""
