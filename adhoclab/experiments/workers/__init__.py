"""Playing a sweep: worker processes, here or on a cluster, and what keeps them busy."""
