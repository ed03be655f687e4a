import re
from collections.abc import Iterator

from speclint import Assertion, Criteria, Fail, Pass, Related, Sample, Unsure, Value, Verdicts
from speclint_rules.request._example import Example, RequestRule, is_status_check, listing, words_in
from speclint_rules.request._fields import ITEM, SIZES, field_behind, leaves
from speclint_rules.request._literals import Literals, Scalar
from speclint_rules.request._records import factory_code, record_of
from speclint_rules.request._subjects import is_count

_MOST_FACTORIES = 3  # shown to a judge
_STATES = frozenset({"state", "status", "type", "kind", "role"})
_ABOUT_HTTP = frozenset({"headers", "content_type", "media_type", "location", "keys"})
_STOCK_MESSAGES = re.compile(
    r"can't be blank|is invalid|has already been taken|must exist|is too (short|long)|not found"
    r"|is not included in the list|doesn't match|is not a number|must be (greater|less|accepted)"
    r"|^/[\w/.-]*$|param is missing|turbo-(stream|frame)|^(text|application|image)/"
)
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
        for assertion, key, value, literal in _expected(example):
            if literals.is_set(literal):
                continue
            source = literals.default(literal, key)
            if source and _is_own_name(example, assertion, value, source.key):
                continue
            if not source and _is_explained(example, literals, literal):
                continue
            if source := source or literals.partial_default(literal):
                failed = True
                yield Fail(
                    value.span.first_line(),
                    f"`{_shown(value)}` is a default of {source.owner}, never set here",
                    "Pass the value in the setup, so that the reader sees where it comes from.",
                    related=[Related(source.span.first_line(), "the default")],
                )
            else:
                lost.append(value)
        if lost and not failed:
            evidence = factory_code(example, example.test.calls)[:_MOST_FACTORIES]
            names = listing([_shown(value) for value in lost], 8)
            message = f"nothing in the example accounts for {names}"
            fault = Fail(
                lost[0].span.first_line(), message, "Set or derive the value in the example."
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


def _expected(example: Example) -> Iterator[tuple[Assertion, str, Value, Scalar]]:
    for assertion in example.assertions:
        actual = assertion.actual
        if actual is None or assertion.negated or is_status_check(assertion):
            continue
        if assertion.kind not in ("equality", "identity", "containment", "pattern", "change"):
            continue
        found = [leaf for one in _compared(assertion) for leaf in leaves(one)]
        if not any(value.name in ("string", "integer", "float") for _, value in found):
            continue
        links = list(actual.chain())
        if actual.name in SIZES or _ABOUT_HTTP.intersection(link.name for link in links):
            continue
        field = field_behind(example, actual)
        if not (
            field
            or actual.origin == "response"
            or any(one.origin == "record" or record_of(example, one) for one in reversed(links))
        ):
            continue
        name = (
            field.name
            if field
            else next(filter(None, (arg.string for arg in actual.args)), actual.name)
        )
        for keys, value in found:
            key = next((one for one in reversed(keys) if one != ITEM), name)
            literal = value.literal
            if (
                value.form != "literal"
                or value.name == "symbol"
                or literal is None
                or isinstance(literal, bool)
            ):
                continue
            if (
                literal.strip()
                if isinstance(literal, str)
                else literal not in (0, 1) and not is_count(key)
            ):
                yield assertion, " ".join((*(field.keys if field else ()), key)), value, literal


def _compared(assertion: Assertion) -> list[Value]:
    """What is expected, but for the counts in `change { }.by(2)`."""
    counts = [arg for link in assertion.chain if link.name.startswith("by") for arg in link.args]
    return [value for value in assertion.expected if value not in counts]


def _is_own_name(example: Example, assertion: Assertion, value: Value, key: str) -> bool:
    """A factory's default may be one of the application's own constants or states."""
    name = value.string
    if name is None or not re.fullmatch(r"[\w:]+", name):
        return False
    holder = assertion.actual.receiver if assertion.actual else None
    record = record_of(example, holder) if holder else None
    if _STATES.intersection(words_in(key)) or (
        record and record.model and key in record.model.enums
    ):
        return True
    return name.islower() and example.app.says([f'"{name}"', f"'{name}'"])


def _is_explained(example: Example, literals: Literals, literal: Scalar) -> bool:
    """Whether it is the application's own, but for any parts that the example supplied."""
    app, route = example.app, example.route
    if not isinstance(literal, str):
        return False
    text = literal
    if "&" in text:
        from html import unescape

        text = unescape(text)
    if _STOCK_MESSAGES.search(text.lower()):
        return True
    pieces = literals.without_setup(re.sub(r"<[^<>]*>|[\w-]+=\"[^\"]*\"|\n", "\0", text))
    return all(app.says([text, piece, *_long_runs(piece)], route) for piece in pieces)


def _long_runs(text: str) -> list[str]:
    """A message that the application builds around a name still holds a long run of its words."""
    words = text.split()
    run = max(3, (len(words) + 1) // 2)
    return [" ".join(words[start : start + run]) for start in range(len(words) - run + 1)]
