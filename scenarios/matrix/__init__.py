"""Matrix scenarios."""
