"""What the framework derives from a `World` for its agents: a belief, and a simulator."""
