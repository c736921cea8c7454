"""The standard benchmark: level-based foraging by the rules of the lbforaging package."""
