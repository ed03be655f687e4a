"""JavaScript's syntax, mapped to the operations of the interpreter."""
