"""Foraging scenarios."""
