"""Settings: config files, their layers, and the rules that they select."""
