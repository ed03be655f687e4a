"""Eval files of every dialect, to `EvalFile`s."""

from speclint.skills.evals.finder import read_evals as read_evals
