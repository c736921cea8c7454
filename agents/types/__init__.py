"""Teammate models: one definition of a type serves live play, rollouts and likelihoods."""
