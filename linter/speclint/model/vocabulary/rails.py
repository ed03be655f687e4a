"""Requests, sign-in helpers and HTTP clients."""

WORDS: dict[str, str] = {}
