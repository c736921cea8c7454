"""Ways to work out what the other foragers are."""
