"""Estimators that know no world."""
