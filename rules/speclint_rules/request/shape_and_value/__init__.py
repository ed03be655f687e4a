from speclint import Fail, Pass, Verdicts
from speclint_rules.request._shared.example import Example, RequestRule, listing
from speclint_rules.request._shared.fields import (
    ITEM,
    Field,
    is_generated,
)
from speclint_rules.request.shape_and_value.field_checks import field_checks


class ShapeAndValue(RequestRule):
    """A field of the response is checked for its key, type or presence, and never for its value.

    ## What it does

    Decides field by field. A field passes if any assertion of the example checks its value, a
    value within it, or its exact size. A check that a key is absent passes too, and so do ids,
    tokens and times, which a test cannot state beforehand.

    ## Why it matters

    An endpoint that returns the right keys with another user's data, or with zeros, passes.

    ## Example

    ```ruby title="spec/requests/tides_spec.rb"
    RSpec.describe "Tides" do
      it "gives the height" do
        get "/tides/today"
        expect(response.parsed_body).to have_key("height")
      end
    end
    ```

    ## Better

    ```ruby title="spec/requests/tides_spec.rb"
    RSpec.describe "Tides" do
      it "gives the height" do
        get "/tides/today"
        expect(response.parsed_body["height"]).to eq(4.2)
      end
    end
    ```
    """

    slug = "shape-and-value"

    def check_example(self, example: Example) -> Verdicts:
        checks = {
            assertion: list(field_checks(example, assertion)) for assertion in example.assertions
        }
        valued = [field for found in checks.values() for field, is_value in found if is_value]
        shaped = [field for found in checks.values() for field, is_value in found if not is_value]
        reported: set[Field] = set()
        for assertion, found in checks.items():
            bare = [
                field
                for field, is_value in found
                if not is_value and field not in reported and _is_bare(field, valued, shaped)
            ]
            reported.update(bare)
            if bare:
                names = (
                    listing([str(field) for field in bare])
                    if any(field.keys for field in bare)
                    else "the body"
                )
                yield Fail(
                    assertion.span.first_line(),
                    f"Only the shape of {names} is checked, so any value would pass",
                    "Compare it with the value that the setup should produce",
                )
        if not reported:
            checked = "each field whose shape is checked has its value checked, or is generated"
            yield Pass(checked if shaped else "no field is checked for its shape alone")


def _is_bare(field: Field, valued: list[Field], shaped: list[Field]) -> bool:
    def within(inner: Field, outer: Field) -> bool:
        keys = [key for key in outer.keys if key != ITEM]
        return [key for key in inner.keys if key != ITEM][: len(keys)] == keys

    if is_generated(field.name) or any(
        within(other, field) or (within(field, other) and other.parsed) for other in valued
    ):
        return False
    # If fields inside it are checked, those are the ones to report.
    return not any(within(other, field) and not within(field, other) for other in shaped)
