"""Predators: the standard types, and the learners that join them."""
