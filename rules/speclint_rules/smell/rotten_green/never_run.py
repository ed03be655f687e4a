"""Tests and hooks that the runner passes over."""

from speclint import Fail, Omission, Related, Test, Unsure

_KINDS = {"shadowed": "shadowed-test", "copied": "copied-test"}
_MAKE_IT_RUN = "Make it run, or delete it"


def never_run(test: Test, why: Omission) -> Fail:
    """Returns the finding for a test that never runs."""
    kind = _KINDS.get(why.kind, "uncollected-test")
    if why.kind == "unstarted":  # one finding, at the cause, for all the tests that it stops
        message = f"The test passes without running: {why.message}"
        return Fail(why.span, message, _MAKE_IT_RUN, kind=kind)
    message = f"This test never runs: {why.message}"
    related = [Related(why.span, why.message)]
    return Fail(test.header, message, _MAKE_IT_RUN, related=related, kind=kind)


def omitted(omission: Omission) -> Fail | Unsure:
    """Returns the verdict for a file, a hook or a function that never runs."""
    kind, span, why = omission
    if kind == "focused":
        message = f"`{span.brief(30)}` is left in, and {why}"
        return Fail(span, message, "Remove the focus", kind="focused-test")
    if kind in ("unloaded", "unincluded"):
        help = "Make the runner reach them, or delete them"
        fault = Fail(span, f"These examples never run: {why}", help, kind="uncollected-test")
        question = f"{fault.message}. Which bug gets through, or are they only left over?"
        return fault if kind == "unloaded" else Unsure(question, fault)
    message = f"The checks in this {'hook' if kind == 'hook' else 'function'} never run: {why}"
    name = "uncalled-hook" if kind == "hook" else "uncollected-test"
    return Fail(span, message, _MAKE_IT_RUN, kind=name)
