"""`assert approx(a, b)`: a matcher that is compared with nothing."""

from speclint import Assertion, Fail, has_role


def bare_matcher(check: Assertion) -> Fail | None:
    matcher = check.actual
    if check.kind != "truthiness" or matcher is None or not has_role(matcher, "matcher"):
        return None
    if matcher.root.origin == "production":
        return None  # the project's own function of that name
    message = f"`{matcher.name}` compares nothing until it stands beside `==`"
    help = f"Write `actual == {matcher.name}(expected)`"
    return Fail(check.span.first_line(), message, help, kind="bare-matcher")
