from speclint import (
    Assertion,
    Criteria,
    Edit,
    Fail,
    Fix,
    NotApplicable,
    Pass,
    Sample,
    Span,
    Unsure,
    Value,
    Verdicts,
    settled,
)
from speclint_rules.request._shared.counts import is_count, tested_model
from speclint_rules.request._shared.example import Example, RequestRule, is_status_check, words_in
from speclint_rules.request._shared.fields import ITEM, SIZES, field_of, leaves
from speclint_rules.request._shared.records import column_type, record_of

_MEASURES = frozenset(
    {"score", "scores", "price", "percent", "percentage", "grade", "rate", "ratio", "average"}
    | {"latitude", "longitude", "lat", "lon", "lng"}
)
_SAMPLE = """RSpec.describe "Voyages" do
  it "{0}" do
    get "/voyages/1"
    expect(response.parsed_body["{1}"]).to eq({2})
  end
end
"""
_CRITERIA = """Ruby's `eq` takes 8 and 8.0 for equal, and `eql` does not. Answer "fail" if the field
is a measurement that can hold a fraction, so that a client would notice an integer in place of a
float or the reverse. Answer "pass" if it is whole by nature (an id, a count, an index, a year, a
code), or a decimal."""


class EqlForNumerics(RequestRule):
    """`eq` with a whole number cannot tell an integer from a float.

    ## What it does

    Reports `eq(8)` or `eq(8.0)` on a field of the response or a stored value where the type is
    part of the contract: the literal is a float, the column is a float, or the field is a score,
    a price or a percentage.

    It leaves alone fractions, ids, counts, sizes and statuses, and decimal columns, where `eql`
    would be wrong. It asks when the field's type is unknown.

    ## Why it matters

    `8 == 8.0` in Ruby, but a typed client that reads the JSON may accept only one of them.

    ## Example

    ```ruby title="spec/requests/races_spec.rb"
    RSpec.describe "Races" do
      it "gives the score" do
        get "/races/1"
        expect(response.parsed_body["score"]).to eq(8.0)
      end
    end
    ```

    ## Better

    ```ruby title="spec/requests/races_spec.rb"
    RSpec.describe "Races" do
      it "gives the score" do
        get "/races/1"
        expect(response.parsed_body["score"]).to eql(8.0)
      end
    end
    ```
    """

    slug = "eql-for-numerics"
    priority = "low"
    criteria = Criteria(
        1,
        _CRITERIA,
        [
            Sample(
                "fail",
                "spec/requests/voyages_spec.rb",
                _SAMPLE.format("averages 11.5 and 12.5 knots", "speed", 12),
            ),
            Sample(
                "pass",
                "spec/requests/voyages_spec.rb",
                _SAMPLE.format("says which deck the cabin is on", "deck", 3),
            ),
        ],
    )

    def check_example(self, example: Example) -> Verdicts:
        numeric = spoke = False
        for assertion in example.assertions:
            found = [leaf for value in assertion.expected for leaf in leaves(value)]
            numbers = [(keys, leaf) for keys, leaf in found if leaf.name in ("integer", "float")]
            numeric |= bool(numbers)
            if (
                assertion.matcher not in ("eq", "==")
                or assertion.negated
                or is_status_check(assertion)
            ):
                continue
            verdicts = [_verdict(example, assertion, keys, leaf) for keys, leaf in numbers]
            if said := sorted(
                filter(None, verdicts), key=lambda verdict: isinstance(verdict, Unsure)
            ):
                spoke = True
                yield said[0]
        if not numeric:
            yield NotApplicable("no assertion compares a number")
        elif not spoke:
            yield Pass("no `eq` blurs an integer and a float where the difference matters")


def _verdict(
    example: Example, assertion: Assertion, keys: tuple[str, ...], number: Value
) -> Fail | Unsure | None:
    actual = assertion.actual
    if actual is None or actual.name in SIZES or not float(number.literal or 0).is_integer():
        return None
    if field := field_of(example, actual):
        name = field.child(*keys).name
        model = tested_model(example)
        column = model.columns.get(name) if model and model.columns else None
    elif any(record_of(example, link) for link in list(actual.chain())[1:]):
        if actual.name.startswith(("to_", "round", "floor", "ceil")):
            return None  # the test has chosen the type itself
        named = [settled(arg).string or ITEM for arg in actual.args] + list(keys)
        name = next((key for key in reversed(named) if key != ITEM), actual.name)
        column = column_type(example, actual)
    else:
        return None
    if column in ("decimal", "integer") and not field:
        return None
    fault = Fail(
        assertion.span.first_line(),
        f"`eq` would accept `{name or 'the body'}` as an integer or as a float",
        "Use `eql`, with the number written in the type that is promised",
        fix=_fix(assertion, number, column),
    )
    if not field and column is None:  # it may be a decimal, for which `eql` would be wrong
        fault = fault._replace(fix=None)
        if example.app.found and not is_count(name):
            return Unsure(_question(name), fault, name)
    if number.name == "float" or column == "float":
        return fault
    words = words_in(name)
    is_share = words[:1] in (["percent"], ["percentage"])
    if column == "integer" or (is_count(name) and not is_share):
        return None
    if _MEASURES.intersection(words) or words[-2:] == ["points", "possible"]:
        return fault if field else Unsure(_question(name), fault, name)
    return Unsure(_question(name), fault, name)


def _question(name: str) -> str:
    return f"Is it part of the contract whether `{name}` is an integer or a float?"


def _fix(assertion: Assertion, number: Value, column: str | None) -> Fix | None:
    call = assertion.chain[0].span if assertion.chain else None
    if call is None or assertion.matcher != "eq" or assertion.chain[0].name != "eq":
        return None
    edits = [Edit(Span(call.source, call.start_byte, call.start_byte + 2), "eql")]
    if column == "float" and number.name == "integer":
        if not call.contains(number.span):
            return None
        edits.append(Edit(number.span._replace(start_byte=number.span.end_byte), ".0"))
    return Fix("Use `eql`", edits)
