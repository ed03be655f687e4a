from speclint import (
    Criteria,
    Double,
    Fail,
    Pass,
    Sample,
    TestFile,
    Unsure,
    Verdicts,
    sign_in_around,
)
from speclint_rules.request._shared.example import Example, RequestRule, example_of
from speclint_rules.request.no_internal_mocks.boundaries import side_of

_SAMPLE = """RSpec.describe "Bookings" do
  it "books a berth" do
    allow({0}).to receive(:{1}).and_return({2})
    post "/bookings"
    expect(response).to have_http_status(:created)
  end
end
"""
_CRITERIA = """A request spec should run the application's own code from the route down. Answer
"fail" if the stubbed object is the application's own model, service, job, policy or controller, or
ActiveRecord. Answer "pass" if it is a boundary: HTTP, time, files, the environment, configuration,
the logger, randomness, a third-party gem, or a thin client for an outside service."""


class NoInternalMocks(RequestRule):
    """A request spec stubs the application's own code.

    ## What it does

    Reports stubs and message expectations on the application's classes, their instances, the
    controller or ActiveRecord, `any_instance` and `stub_const` of a class included.

    Boundaries pass: HTTP, time, files, `ENV`, configuration, the logger, randomness, gems, thin
    clients for outside services, and whatever a sign-in helper does inside. `[vocabulary]`'s
    `boundaries` names more. It asks when the receiver's origin is unknown. A stub in
    `RSpec.configure` is reported once, and against no example.

    ## Why it matters

    A request spec is the one test that shows the layers working together. A stub takes out the
    very seam that it is there to check.

    ## Example

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      it "refuses a bad boat" do
        allow_any_instance_of(BoatsController).to receive(:valid_boat?).and_return(false)
        post "/boats", params: { name: "Tern" }
        expect(response).to have_http_status(422)
      end
    end
    ```

    ## Better

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      it "refuses a bad boat" do
        post "/boats", params: { name: "" }
        expect(response).to have_http_status(422)
      end
    end
    ```
    """

    slug = "no-internal-mocks"
    priority = "high"
    criteria = Criteria(
        1,
        _CRITERIA,
        [
            Sample(
                "fail",
                "spec/requests/bookings_spec.rb",
                _SAMPLE.format("BookingRules", "berth_free?", "true"),
            ),
            Sample(
                "pass",
                "spec/requests/bookings_spec.rb",
                _SAMPLE.format("CardProcessorHttpClient", "post_charge", '{ "paid" => true }'),
            ),
        ],
    )

    def check_example(self, example: Example) -> Verdicts:
        doubles = [double for double in _doubles(example) if not double.frame.root.everywhere]
        sides = {double.span: (double, side_of(example, double)) for double in doubles}
        for double, side in sides.values():
            if side == "inside":
                yield _fault(example, double)
            elif side == "unknown":
                name = _target(example, double)
                yield Unsure(
                    f"Is `{name}` the application's own code?", _fault(example, double), name
                )
        if all(side == "boundary" for _, side in sides.values()):
            yield Pass(
                "only boundaries are stubbed" if sides else "it stubs none of the application"
            )

    def check_file(self, file: TestFile) -> Verdicts:
        examples = filter(None, map(example_of, file.tests))
        found = {
            double.span: (example, double)
            for example in examples
            for double in _doubles(example)
            if double.frame.root.everywhere
        }
        return [
            _fault(example, double)
            for example, double in found.values()
            if side_of(example, double) == "inside"
        ]


def _doubles(example: Example) -> list[Double]:
    doubles = (double for double in example.test.doubles if double.kind != "http")
    return [double for double in doubles if not sign_in_around(example.test, double)]


def _target(example: Example, double: Double) -> str:
    target = double.target
    if target is None:
        return double.method
    return target.name if target.form == "constant" else example.test.name_of(target)


def _fault(example: Example, double: Double) -> Fail:
    verb = {"constant": "replaced", "expectation": "mocked"}.get(double.kind, "stubbed")
    what = "" if double.kind == "constant" else f"`{double.method}` of "
    return Fail(
        double.span.first_line(),
        f"{what}`{_target(example, double)}` is {verb}, so the request does not run the real code",
        "Set up data that makes the real code behave so, and assert on the outcome",
    )
