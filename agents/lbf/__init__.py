"""The teammates and learners of `lbf`."""
