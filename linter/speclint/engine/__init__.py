"""Finds files, runs rules over them and keeps the results."""
