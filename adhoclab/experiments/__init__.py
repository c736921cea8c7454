"""Sweeps: from an experiment file, through workers and a store, to tables and a report."""
