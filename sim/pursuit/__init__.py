"""Pursuit: predators close in on a prey that wanders a torus."""
