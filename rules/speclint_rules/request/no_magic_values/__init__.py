from speclint import Criteria, Fail, Kind, Pass, Related, Sample, Unsure, Value, Verdicts
from speclint_rules.request._shared.example import Example, RequestRule, listing
from speclint_rules.request._shared.records import factory_code
from speclint_rules.request.no_magic_values.expectations import (
    expected_literals,
    is_explained,
    is_own_name,
)
from speclint_rules.request.no_magic_values.literals import Literals

_MOST_FACTORIES = 3  # shown to a judge
_SAMPLE = """RSpec.describe "Boats" do
  it "{0}" do
    boat = {1}
    get "/boats/#{{boat.id}}"
    expect(response.parsed_body["{2}"]).to eq({3})
  end
end
"""
_CRITERIA = """A reader should see where each expected value comes from. Answer "fail" if one is
data that a factory, fixture or helper supplies out of sight. Answer "pass" if each can be worked
out from the example's own setup or request, or is a message, constant or state of the application,
its framework or a gem."""


class NoMagicValues(RequestRule):
    """An expected value comes from a factory's or helper's default, out of the reader's sight.

    ## What it does

    Traces each literal that is expected of the response or of a record. It passes if the setup or
    the request holds it, or if it is the application's own constant, message or state name.
    Statuses, booleans, nil and counts pass. It fails if it is a default of a factory or helper
    that the example uses, and asks if it is found nowhere.

    ## Why it matters

    The reader cannot tell why the value is right, and an unrelated edit to the factory breaks
    the spec.

    ## Example

    ```ruby title="spec/factories/boats.rb"
    FactoryBot.define do
      factory(:boat) { name { "Tern" } }
    end
    ```

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      it "shows the name" do
        get "/boats/#{create(:boat).id}"
        expect(response.parsed_body["name"]).to eq("Tern")
      end
    end
    ```

    ## Better

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      it "shows the name" do
        get "/boats/#{create(:boat, name: "Tern").id}"
        expect(response.parsed_body["name"]).to eq("Tern")
      end
    end
    ```
    """

    slug = "no-magic-values"
    kinds = (
        Kind("hidden-default", "An expected value is the default of a factory or a helper."),
        Kind("unexplained", "Nothing in the example accounts for an expected value.", "question"),
    )
    criteria = Criteria(
        1,
        _CRITERIA,
        [
            Sample(
                "fail",
                "spec/requests/boats_spec.rb",
                _SAMPLE.format("names the owner", "create(:boat)", "owner", '"Ada Marsh"'),
            ),
            Sample(
                "pass",
                "spec/requests/boats_spec.rb",
                _SAMPLE.format("gives the area", "create(:boat, length: 12, beam: 4)", "area", 48),
            ),
        ],
    )

    def check_example(self, example: Example) -> Verdicts:
        literals = Literals(example)
        lost: list[Value] = []
        failed = False
        for assertion, key, value, literal in expected_literals(example):
            if literals.is_set(literal):
                continue
            source = literals.default(literal, key)
            if source and is_own_name(example, assertion, value, source.key):
                continue
            if not source and is_explained(example, literals, literal):
                continue
            if source := source or literals.partial_default(literal):
                failed = True
                yield Fail(
                    value.span.first_line(),
                    f"`{_shown(value)}` is a default of {source.owner}, never set here",
                    "Pass the value in the setup, so that the reader sees where it comes from",
                    related=[Related(source.span.first_line(), "the default")],
                    kind="hidden-default",
                )
            else:
                lost.append(value)
        if lost and not failed:
            evidence = factory_code(example, example.test.calls)[:_MOST_FACTORIES]
            names = listing([_shown(value) for value in lost], 8)
            message = f"Nothing in the example accounts for {names}"
            fault = Fail(
                lost[0].span.first_line(),
                message,
                "Set or derive the value in the example",
                kind="unexplained",
            )
            yield Unsure(
                f"Is data that the example does not show the source of {names}?",
                fault,
                evidence=evidence,
            )
        elif not failed:
            yield Pass("each expected value comes from the example or from the application")


def _shown(value: Value) -> str:
    written = value.span.brief(40)
    return (
        f'"{" ".join(str(value.literal).split())[:37]}…"' if written.startswith("<<") else written
    )
