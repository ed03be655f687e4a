from speclint import Fail, Rule, Suppression, Verdicts


class UnexplainedSuppression(Rule):
    """A `speclint: ignore` comment gives no reason.

    ## What it does

    Reports a suppression with no words after its closing bracket.

    ## Why it matters

    Without the reason, a reviewer cannot tell a false alarm from a fault that was waved through,
    and nobody knows when the comment can go.

    ## Example

    ```ruby
    RSpec.describe Kettle do
      it "warms up" do # speclint: ignore[rotten-green]
        Kettle.new.boil
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Kettle do
      it "warms up" do # speclint: ignore[rotten-green] run only to record a profile
        Kettle.new.boil
      end
    end
    ```
    """

    slug = "unexplained-suppression"
    priority = "low"

    def check_suppression(self, suppression: Suppression) -> Verdicts:
        if suppression.slugs and not any(map(str.isalnum, suppression.reason)):
            yield Fail(
                suppression.span.first_line(),
                "This suppression gives no reason",
                "After the closing bracket, say why the finding does not apply",
            )
