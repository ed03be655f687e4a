"""Turns open questions into stored answers."""
