"""Eval files of every dialect, to `EvalFile`s. `finder.read_evals` is the way in."""
