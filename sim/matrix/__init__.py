"""Repeated cooperative matrix games, in which the learner is not told the task."""
