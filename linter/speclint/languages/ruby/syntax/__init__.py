"""Parses Ruby, and maps its nodes to the interpreter's operations."""
