"""Tells a value that a test sets for its own ends from a reset, a default or a stored setting."""

import re

from speclint import ProductionCode, Test, Value

from ._leaks import Write

# A class with such a name keeps its values in the database, or for one request or one test.
_STORED = r"Setting|Preference|Feature|Flag|Current|Context"
# A hook that supplies a dummy one is doing the suite's setup.
_CREDENTIAL = r"(?:KEY|SECRET|TOKEN|PASSWORD|_ID)$"
_CAPTURED = ("sys.stdout", "sys.stderr", "sys.stdin")  # the runner swaps these for each test
_USUAL_DEFAULTS = {"locale": "en", "zone": "UTC", "_ENV": "test"}
_FAKE = r"Fake|Stub|Mock|Dummy|Spy"
_SETTINGS = r"(?i)config|settings"
_SAVES = r"\b(?:update|save|create|upsert|find_or_create_by|redis|cache)(?:\b|_)"
_LONGEST_SETTER = 10  # lines


def is_own_value(test: Test, write: Write) -> bool:
    value = write.value
    if value is None:
        return False
    if any(write.key.endswith(key) and value.string == one for key, one in _USUAL_DEFAULTS.items()):
        return False
    if sets_environment(test, write):
        is_credential = not write.step.in_body and re.search(_CREDENTIAL, write.key)
        return bool(write.key) and value.origin != "unknown" and not is_credential
    if write.key.startswith("_") or write.target in _CAPTURED:
        return False
    if value.frame.root.kind == "definition":
        return False
    if is_fake(value):
        return True
    switches_off = value.literal is False and write.step.in_body and _may_start_on(test, write)
    is_stated = value.origin == "literal" and (switches_off or not _is_blank(value))
    return is_stated and _is_a_setting(test, write)


def _may_start_on(test: Test, write: Write) -> bool:
    """What tests switch on, and production code does not, starts off. So false is a reset."""
    if not write.key:
        return False
    is_switched_on = re.search(rf"\.{re.escape(write.key)} = [tT]rue", test.file.source.text)
    return not is_switched_on or test.file.facts(ProductionCode).gives(write.key, "true")


def may_be_the_default(test: Test, write: Write) -> bool:
    value = write.value
    if value is None or value.form != "literal" or sets_environment(test, write):
        return False
    written = value.string or value.span.text
    return test.file.facts(ProductionCode).gives(write.key or write.holder, written)


def may_be_stored(test: Test, write: Write) -> bool:
    """Whether the class has a setter of its own that saves to a store, which each test renews."""
    if test.framework not in ("rspec", "minitest") or not write.key:
        return False
    for owner, _, span in test.file.facts(ProductionCode).members(f"{write.key}="):
        if owner == write.holder_word:
            rest = span.source.line_span(span.line, span.line + _LONGEST_SETTER).text
            if re.search(_SAVES, re.split(r"(?m)^\s*end$", rest)[0]):
                return True
    return False


def sets_environment(test: Test, write: Write) -> bool:
    return write.holder in test.file.vocabulary["environments"]


def is_fake(value: Value | None) -> bool:
    if value is None:
        return False
    maker = value.receiver if value.name == "new" and value.receiver else value
    is_made = value.form == "call" and re.search(_FAKE, maker.name) is not None
    return is_made or value.origin == "double" or value.form == "function"


def _is_blank(value: Value) -> bool:
    return not (value.literal if value.form == "literal" else value.args)


def _is_a_setting(test: Test, write: Write) -> bool:
    """Any other name in Python may be an object that lasts for one request or one test."""
    if test.framework in ("rspec", "minitest"):
        if not re.search(_STORED, write.holder):
            return True
        return not test.file.facts(ProductionCode).is_present()
    word = write.holder_word
    return word[0].isupper() or write.key.isupper() or re.search(_SETTINGS, word) is not None
