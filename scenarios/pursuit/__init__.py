"""Pursuit scenarios."""
