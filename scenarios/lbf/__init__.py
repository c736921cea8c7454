"""Scenarios of the standard benchmark."""
