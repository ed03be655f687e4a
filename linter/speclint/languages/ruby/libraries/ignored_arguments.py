"""Arguments that Capybara's and Rails' checks take and never look at."""

import re
from collections.abc import Iterator, Mapping

from speclint.analysis.roles import has_role
from speclint.interpret.dead_checks.marking import Dead
from speclint.languages.ruby.libraries.slips import beside, is_text
from speclint.model.steps import Assertion
from speclint.model.tests import Trace
from speclint.model.values import Call, Value

# Capybara's checks that take one locator, and only warn of a second.
_ONE_LOCATOR = re.compile(r"(?:have|assert|must_have)_(?:selector|css|xpath|link|button|field)")
_TRANSLATORS = ("t", "translate", "_")
# Rails' checks of one value and a message, each with the options that a version of it reads.
_ONE_VALUE = {
    "assert_redirected_to": {"status"},
    "assert_response": set(),
    "assert_template": set(),
    "render_template": set(),
    "have_rendered": set(),
}
_SELECTS = ("assert_select", "assert_dom")
_EQUALITY_TESTS = frozenset({"text", "html", "count", "minimum", "maximum"})
_NO_EXPECTATION = frozenset({"message", "msg", "**"})
# Capybara has an `assert_select` too, for drop-down lists. It raises on an option that it lacks.
_DROP_DOWN_OPTIONS = frozenset(
    """selected with_selected options with_options enabled_options disabled_options multiple
    disabled visible obscured focused wait exact exact_text normalize_ws match between id name class
    style placeholder valid above below left_of right_of near""".split()
)
_RENDERS = frozenset({"get", "post", "put", "patch", "delete", "render"})


def ignored_arguments(trace: Trace) -> Iterator[Dead]:
    custom = {frame.name for frame in trace.frames if frame.kind == "matcher"}
    for check in trace.assertions:
        if not check.chain or check.negated or check.matcher in custom:
            continue
        call, found = check.chain[0], None
        if check.matcher in _SELECTS:
            found = _unknown_equality_test(trace, check, call)
        elif check.matcher in _ONE_VALUE:
            found = _in_place_of_the_message(check, call)
        elif len(call.args) > 1 and _ONE_LOCATOR.fullmatch(check.matcher):
            found = _second_locator(check, call)
        if found:
            yield found


def _second_locator(check: Assertion, call: Call) -> Dead | None:
    """Returns the text in `have_css("h1", "Hello")`, which needs `text:` before it."""
    given = call.args[1:] if call.args[0].name == "symbol" else call.args
    if len(given) != 2 or not _gives_text(given[0]):
        return None
    dead = beside(check, "ignored-argument", given[1])
    if _gives_text(given[1]):
        return dead
    dead.check.doubt = "may-be-options"
    return dead if given[1].form == "call" and given[1].receiver is not None else None


def _in_place_of_the_message(check: Assertion, call: Call) -> Dead | None:
    """Returns the notice in `assert_redirected_to path, notice: "Saved"`, or a second value."""
    if not call.args:
        return None
    if len(call.args) == 1:
        return _first_option(check, call.keywords, _ONE_VALUE[check.matcher])
    second = call.args[1]
    if not check.span.contains(second.span):
        return None
    if second.form == "mapping":
        return _first_option(check, second.keywords, _ONE_VALUE[check.matcher])
    is_value = second.form == "literal" and second.name in ("symbol", "integer")
    is_target = call.args[0].string == "redirect" and second.name.endswith(("_path", "_url"))
    return _option(check, second.span.brief(30), second) if is_value or is_target else None


def _unknown_equality_test(trace: Trace, check: Assertion, call: Call) -> Dead | None:
    """Returns the address in `assert_select "a", href: path`, which belongs in the selector."""
    args, options = call.args, call.keywords
    if not options and args and args[-1].form == "mapping":
        args, options = args[:-1], args[-1].keywords
    if not options or not args or ("count" in options and options["count"].literal == 0):
        return None
    called = {other.name for other in trace.calls}
    is_rails = "visit" not in called and not called.isdisjoint(_RENDERS)
    read = frozenset() if is_rails else _DROP_DOWN_OPTIONS
    # Each `?` takes an argument. The next is the equality test, and a hash after it the message.
    selector = args[0].string
    follows_a_test = selector is not None and len(args) > 1 + selector.count("?")
    return _first_option(check, options, read if follows_a_test else read | _EQUALITY_TESTS)


def _first_option(
    check: Assertion, options: Mapping[str, Value], read: set[str] | frozenset[str]
) -> Dead | None:
    key = next((key for key in options if key not in read and key not in _NO_EXPECTATION), None)
    return _option(check, f"{key}:", options[key]) if key else None


def _option(check: Assertion, name: str, given: Value) -> Dead:
    return beside(
        check, "ignored-option", Value("unknown", "unknown", given.at, given.context, name)
    )


def _gives_text(value: Value) -> bool:
    is_translation = value.form == "call" and value.name in _TRANSLATORS
    return is_text(value) or is_translation or has_role(value, "text")
