"""`refute_match page, "secret"`: the text and what is sought in it have changed places."""

from speclint import Assertion, Fail, Unsure, has_role
from speclint_rules.smell._shared.steps import plain

_QUESTION = "The literal is the text that is searched, not what is sought. Which bug gets through?"


def swapped(check: Assertion) -> Fail | Unsure | None:
    text = check.actual
    if check.kind not in ("pattern", "containment") or text is None or len(check.expected) != 1:
        return None
    if (text.form, text.name) != ("literal", "string") or not check.span.contains(text.span):
        return None
    sought = plain(check.expected[0])
    is_document = sought.origin in ("file", "response")
    if sought.form not in ("call", "attribute") or not (is_document or has_role(sought, "text")):
        return None
    message = f"This searches `{text.span.brief(30)}` for the whole of the other text"
    fault = Fail(check.span.first_line(), message, "Swap the two", kind="swapped")
    is_whole = is_document and has_role(sought, "text", "file-read")
    return fault if check.negated and is_whole else Unsure(_QUESTION, fault, fault.kind)
