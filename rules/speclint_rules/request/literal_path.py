from collections.abc import Iterator

from speclint import (
    Call,
    Edit,
    Fail,
    Fix,
    Kind,
    Pass,
    Related,
    Request,
    Value,
    Verdicts,
    named_route,
    route_helper,
)
from speclint_rules.request._shared.example import Example, RequestRule, each_of
from speclint_rules.request._shared.records import factory_call


class LiteralPath(RequestRule):
    """A request takes its path from a route helper.

    ## What it does

    Reports a path that is a `*_path` or `*_url` call, directly or through a `let` or a variable,
    and a request made with `process`. Any string passes, interpolated or not, even in a `let` that
    is named like a helper. In an `api-requests` helper the path is the second argument.

    The fix writes out the path from the application's routes. It is unsafe, since a helper also
    escapes its arguments and adds `default_url_options`.

    ## Why it matters

    The URL is the contract with clients. When a route changes, its helper changes with it, and
    the spec stays green while every client breaks.

    ## Example

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      it "lists them" do
        get boats_path
        expect(response).to have_http_status(:ok)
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

    slug = "literal-path"
    priority = "low"
    kinds = (
        Kind("route-helper", "The path comes from a route helper."),
        Kind("process", "`process` hides the verb and the path."),
    )

    def check_example(self, example: Example) -> Verdicts:
        faults = {
            fault.span: fault for request in example.requests for fault in _faults(example, request)
        }
        return list(faults.values()) or [Pass("no request takes its path from a route helper")]


def _faults(example: Example, request: Request) -> Iterator[Fail]:
    if request.call.name == "process":
        yield Fail(
            request.span.first_line(),
            "`process` hides the verb and the path of this request",
            "Call `get`, `post` or the like, with the path as a string",
            kind="process",
        )
    elif request.path:
        helpers = filter(None, map(route_helper, each_of(request.path)))
        yield from (_fault(example, request, helper) for helper in helpers)


def _fault(example: Example, request: Request, helper: Call) -> Fail:
    literal = _literal(example, helper)
    source = "a route helper" if "send" in helper.name.split("_")[-1:] else f"`{helper.name}`"
    elsewhere = not request.span.contains(helper.span)
    return Fail(
        helper.span.first_line(),
        f"The path comes from {source}, so a changed URL would go unseen",
        f"Write the path as a string: `{literal}`" if literal else "Write the path as a string",
        related=[Related(request.span.first_line(), "requested here")] if elsewhere else [],
        fix=Fix("Write out the path", [Edit(helper.span, literal)]) if literal else None,
        kind="route-helper",
    )


def _class_of(example: Example, value: Value) -> str:
    if factory_call(example, value):
        return (value.args[0].string or "").title().replace("_", "")
    owner = value.receiver
    return owner.name if owner and owner.form == "constant" and value.origin == "record" else ""


def _literal(example: Example, helper: Call) -> str | None:
    route = named_route(example.app, helper)
    if route is None or not helper.name.endswith(("_path", "_url")):
        return None
    # Outside the example, the same line may be given other records by other examples.
    is_own = example.test.span.contains(helper.span) and not example.test.included_at
    by_id = [is_own and example.app.has_id_in_urls(_class_of(example, arg)) for arg in helper.args]
    return example.app.path_literal(route, helper.span, by_id)
