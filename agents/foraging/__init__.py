"""Who acts in level-based foraging."""
