"""The jobs behind the commands, as views over one engine."""
