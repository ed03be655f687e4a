"""The built-in rules: a folder for each pack, a file for each rule."""
