import re

from speclint import Assertion, Call, Fail, Kind, Option, Pass, Value, Verdicts
from speclint_rules.request._shared.example import Example, RequestRule, is_response
from speclint_rules.request._shared.fields import field_of
from speclint_rules.request._shared.records import column_type, record_of

_VAGUE = frozenset({"be_truthy", "be_falsey", "be_falsy", "be_true", "be_false", "be_present"})
_ON_TEXT = frozenset({"include", "match", "=~"})
# These print the value itself when they fail.
_TELLING = frozenset({"be_zero", "be_positive", "be_negative", "be_valid", "be_invalid"})
_COMPARISONS = frozenset({"==", "!=", "<", ">", "<=", ">=", "=~", "not", "and", "or"})
_COMPUTED = frozenset(
    {"present?", "blank?", "empty?", "nil?", "any?", "all?", "none?", "one?", "include?", "key?"}
    | {"has_key?", "exists?", "exist?", "match?", "is_a?", "start_with?", "end_with?", "zero?"}
)


class PreciseMatchers(RequestRule):
    """A failure of this assertion would say only true or false, or print a whole page.

    ## What it does

    Reports `be_truthy`, `be_falsey`, `be_present` and `have_key`; a computed predicate that is
    compared with a boolean; a predicate matcher that stands for a value, such as `be_successful`
    or `be_published`; and `include` or `match` on the whole body.

    It leaves alone `eq` on a field, `have_http_status`, `be_nil` and its negation, `be_empty`,
    `be(true)` on a boolean column or its `?` reader, and `include` of values in parsed data.

    ## Why it matters

    "Expected true, got false" does not say which status or value came back. A substring of a page
    can match the navigation bar, and when it does not match, the whole page is the message.

    ## Example

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      it "lists them" do
        get "/boats"
        expect(response).to be_successful
      end
    end
    ```

    ## Better

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      it "lists them" do
        get "/boats"
        expect(response).to have_http_status(:ok)
      end
    end
    ```
    """

    slug = "precise-matchers"
    priority = "low"
    kinds = (
        Kind("vague-matcher", "The matcher does not say which value is expected."),
        Kind("predicate", "A predicate stands for a value that a failure would not show."),
        Kind("whole-body", "It searches the text of the whole response."),
    )
    allow_status_predicates = Option(False, "Allow `be_successful` and its kin on the response.")
    allow_html_include = Option(False, "Allow `include` and `match` on a body that is not JSON.")

    def check_example(self, example: Example) -> Verdicts:
        faults = [(assertion, self._fault(example, assertion)) for assertion in example.assertions]
        for assertion, fault in faults:
            if fault:
                kind, message, help = fault
                yield Fail(assertion.span.first_line(), message, help, kind=kind)
        if not any(fault for _, fault in faults):
            yield Pass("a failure of any assertion would show the value that was wrong")

    def _fault(self, example: Example, assertion: Assertion) -> tuple[str, str, str] | None:
        """Returns the kind of fault, its message and its help."""
        name, actual = assertion.matcher, assertion.actual
        exact = "Compare the value itself with `eq`"
        if actual is None:
            return None
        if name in _VAGUE or (name == "be" and not assertion.expected):
            return "vague-matcher", f"`{name}` does not say which value is expected", exact
        if name == "have_key":
            remedy = "Compare the keys with `contain_exactly`" if assertion.negated else exact
            return "vague-matcher", "`have_key` fails with only true or false", remedy
        if assertion.kind == "predicate" and name not in _TELLING:
            if not is_response(actual):
                message = f"`{name}` stands for a value that a failure would not show"
                return "predicate", message, exact
            if not self.allow_status_predicates:
                return (
                    "predicate",
                    f"`{name}` does not name the status",
                    "Use `have_http_status` with the exact one",
                )
        if name in _ON_TEXT and (field := field_of(example, actual)) and not field.keys:
            is_text = not field.parsed or (actual.name == "to_s")
            if is_text and not (self.allow_html_include and not _is_json(example)):
                remedy = "Parse the body, and compare the field or element with `eq`"
                message = f"`{name}` searches the whole body, and prints all of it on failure"
                return "whole-body", message, remedy
        is_boolean = [value.name for value in assertion.expected] == ["boolean"]
        if (
            is_boolean
            and assertion.kind in ("equality", "identity")
            and _is_computed(example, actual)
        ):
            what = assertion.actual_span.brief(40)
            message = f"`{what}` is compared with a boolean, which hides the value behind it"
            return "predicate", message, exact
        return None


def _is_computed(example: Example, actual: Value) -> bool:
    if actual.form == "operator":
        return actual.name in _COMPARISONS
    if not isinstance(actual, Call) or not actual.name.endswith("?"):
        return False
    if actual.name in _COMPUTED or actual.args or actual.block or is_response(actual.receiver):
        return True
    record = record_of(example, actual.receiver) if actual.receiver else None
    if record is None or record.model is None:
        return False  # it may be the reader of a boolean column
    if record.model.columns is None:
        return actual.name in record.model.methods
    return column_type(example, actual) != "boolean"


def _is_json(example: Example) -> bool:
    terms = [part.string or part.name for part in example.request.call.parts()]
    return any(re.search(r"json|/api/|api_", term) for term in terms)
