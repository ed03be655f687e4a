"""Plugins, agents, commands and hooks that will not load or will not do what they say."""

READS = ("skills", "plugins")
