"""The agents that can execute a case."""
