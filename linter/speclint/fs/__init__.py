"""The disk and git: reading, decoding, globs, symlinks and atomic writes."""
