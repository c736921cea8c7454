"""What to run: the schema, the generators, the names and the bundled scenarios."""
