"""Conventions for Rails request specs."""

READS = ("tests",)
