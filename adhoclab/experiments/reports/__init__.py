"""What is made from a store: the table of episodes, and a report's figures and tables."""
