"""Eval files of every dialect, to `EvalFile`s."""

from speclint.readers.evals.finder import read_evals as read_evals
