"""Facts derived from the model, which rules and the interpreter share."""
