"""The ways to reach a model: the Messages API, a local server, or a program."""
