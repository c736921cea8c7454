"""Who plays matrix games."""
