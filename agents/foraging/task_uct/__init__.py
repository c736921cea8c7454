"""The learner that searches over which item to take next."""
