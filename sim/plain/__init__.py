"""Worlds that users write in plain Python."""
