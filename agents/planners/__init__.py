"""Planners that know no world."""
