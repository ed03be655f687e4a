"""What Ruby's libraries make of a value that is thrown away."""

import re

from speclint.interpret.dead_checks.discarded import is_comparison
from speclint.languages.ruby.tracer import RubyTracer
from speclint.model.steps import Statement
from speclint.model.values import NO_KEYWORDS, Call, Matcher, Value

# Those that are no method of Ruby's or Rails' as well, as `include` and `match` are.
_MATCHERS = """eq eql be receive change raise_error raise_exception match_array contain_exactly
    start_with end_with respond_to satisfy render_template belong_to allow_value
    a_request""".split()
_READS_LAST_MATCH = r"\$[~&\d]|last_match|\(\?<\w"
# Sequel's commands, whose question mark says only that they may find nothing to do.
_COMMAND = r"(?:add|create|delete|drop|remove)(?:_(?:table|view|index|column|\w+_table))?\?"


def on_discard(t: RubyTracer, statement: Statement, value: Value) -> None:
    name, words = value.name, t.vocabulary
    if isinstance(value, Matcher):
        root = value.root.name
        # Code that is handed a block may run it on an object with its own `receive` or `change`.
        may_be_rebound = any(guard.kind == "callback" for guard in value.guards)
        is_check = root.startswith(("be_", "have_")) or (
            (root in _MATCHERS or root.startswith("validate_")) and not may_be_rebound
        )
        is_check |= root == "redirect_to" and statement.frame.kind == "body" and not value.guards
        refines_a_named_one = value.root is not value and not statement.span.contains(
            value.root.span
        )
        statement.has_effect = value in t.refinable or refines_a_named_one or not is_check
    elif isinstance(value, Call):
        if name[-1] == "?":
            validates = name in words["acting-predicates"] and bool(t.trace.assertions)
            statement.has_effect = validates or re.match(_COMMAND, name) is not None
        is_finder = name in words["browser-finders"] and value.callee == "framework"
        if is_finder and value.args and value.frame.kind == "body":  # it raises unless it finds
            t.assertion(value.at, "other", name, value, value.args).failure = "error"
    elif value.form == "operator" and name in ("and", "or") and value.args[0] is t.nothing:
        rest = value.args[1]  # it is outside the check: `to eq(1) and eq(2)`, `assert a and b?`
        if isinstance(rest, Matcher) and rest not in t.refinable:
            t.dead(rest.at, "unapplied-matcher", rest)
        elif is_comparison(rest) and value.span.text.startswith("assert "):
            t.dead(rest.at, "discarded", rest)
    elif value.form == "operator" and value.args and value.args[0].root is t.nothing:
        statement.has_effect = True  # it goes on from a check, as in Bacon's `x.should.not.be == 1`
    elif value.form == "operator" and name == "=~":
        statement.has_effect = re.search(_READS_LAST_MATCH, value.frame.span.text) is not None
    elif value.form == "constant" and value.frame is statement.frame:  # naming a class loads it
        t.call(value.at, "load", value, (), NO_KEYWORDS, "production", "production")
