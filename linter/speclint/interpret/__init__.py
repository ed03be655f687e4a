"""Runs a test symbolically, in any language, and records its steps."""
