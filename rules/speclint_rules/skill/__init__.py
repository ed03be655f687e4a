"""Agent skills that will not load or will not work."""

READS = ("skills", "plugins")
