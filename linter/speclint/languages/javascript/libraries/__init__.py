"""Assertion, mock and browser libraries."""
