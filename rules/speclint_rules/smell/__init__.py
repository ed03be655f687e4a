"""Tests that cannot catch a bug, in every framework."""

READS = ("tests",)
