from speclint import Fail, NotApplicable, Verdicts
from speclint_rules.request._shared.example import Example, RequestRule


class NoBeforeOnce(RequestRule):
    """An example relies on a hook that runs once for its whole group.

    ## What it does

    Reports each `before(:once)`, `before(:all)`, `before(:context)` and `before_all` that runs for
    the example, in its own group, an outer one or a shared context.

    ## Why it matters

    The objects that such a hook makes are shared by all of the group's examples. A rollback
    restores their rows but not the objects, so one example's changes reach the next, and the
    outcome depends on the order.

    ## Example

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      before(:all) { @boat = Boat.create!(name: "Tern") }

      it "shows one" do
        get "/boats/#{@boat.id}"
        expect(response).to have_http_status(:ok)
      end
    end
    ```

    ## Better

    ```ruby title="spec/requests/boats_spec.rb"
    RSpec.describe "Boats" do
      it "shows one" do
        boat = Boat.create!(name: "Tern")
        get "/boats/#{boat.id}"
        expect(response).to have_http_status(:ok)
      end
    end
    ```
    """

    slug = "no-before-once"

    def check_example(self, example: Example) -> Verdicts:
        shared = (frame for frame in example.test.trace.frames if frame.sharing == "group")
        hooks = [frame.span for frame in shared if frame.kind == "before" and not frame.everywhere]
        for hook in dict.fromkeys(hooks):
            yield Fail(
                hook.first_line(),
                "This hook runs once, so the group's examples share what it makes",
                "Make the records in each example, or in a plain `before` or `let`",
            )
        if not hooks:
            yield NotApplicable("no hook runs once for its group")
