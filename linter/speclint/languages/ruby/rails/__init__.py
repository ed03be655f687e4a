"""A Rails application, read one file at a time and never booted."""
