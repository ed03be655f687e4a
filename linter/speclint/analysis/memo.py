"""Keeps the results of analysis for as long as their file is checked."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from speclint.model.tests import Test, TestFile

Subject = TypeVar("Subject", Test, TestFile)
P = ParamSpec("P")
R = TypeVar("R")


def memoised(
    function: Callable[Concatenate[Subject, P], R],
) -> Callable[Concatenate[Subject, P], R]:
    """Returns the function, caching its results in the file of its first argument.

    `functools.cache` would keep every file's model alive for the whole run.
    """

    @wraps(function)
    def cached(subject: Subject, /, *args: P.args, **keywords: P.kwargs) -> R:
        memo = subject.memo if isinstance(subject, TestFile) else subject.file.memo
        key = (function, subject, *args, *keywords.items())
        if key not in memo:
            memo[key] = function(subject, *args, **keywords)
        result: R = memo[key]
        return result

    return cached
