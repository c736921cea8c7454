"""What the framework derives from a `World`: its set-up, its checked rules and its Mesa model."""
