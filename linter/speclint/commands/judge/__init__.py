"""Settling questions: asking a model, export and import, and calibration."""
