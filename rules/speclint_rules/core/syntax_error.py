from speclint import Document, Fail, Rule, Span, Verdicts

_NEAR_LINES = 3


class SyntaxErrorRule(Rule):
    """speclint could not parse part of a file.

    ## What it does

    Reports each place where the parser gave up. Tests outside the damage are still checked. Tests
    inside it get no verdict.

    ## Why it matters

    If the code is invalid, the runner cannot load the file and none of its tests runs. If it is
    valid but beyond speclint's parser, the tests in it go unchecked, and silence would pass for
    approval. In that case, spell the construct another way, or suppress the finding.

    ## Example

    ```ruby
    RSpec.describe Kettle do
      it "boils" do
        expect(Kettle.new.heat(90, 10).to eq(100)
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Kettle do
      it "boils" do
        expect(Kettle.new.heat(90, 10)).to eq(100)
      end
    end
    ```
    """

    slug = "syntax-error"
    default = True
    reports_damage = True
    severity = "error"
    priority = "critical"

    def check_document(self, document: Document) -> Verdicts:
        reported_to = -_NEAR_LINES
        for damage in document.damage:
            # One slip often leaves the parser stumbling for a few lines.
            if damage.line > reported_to + _NEAR_LINES:
                yield Fail(_shown(damage), _message(damage), _help(document))
            reported_to = max(reported_to, damage.end_line)


def _shown(damage: Span) -> Span:
    """A missing token has no width, so its line stands for it."""
    first = damage.first_line()
    return first if first.text.strip() else damage.source.line_span(damage.line)


def _message(damage: Span) -> str:
    if damage.end_line > damage.line:
        return f"speclint could not parse this, from here to line {damage.end_line}"
    return "speclint could not parse this"


def _help(document: Document) -> str:
    checker = document.syntax_checker
    if not checker:
        return "Mend the syntax here. Until then, this part is not checked"
    return f"Run `{checker}` on the file to find the slip. Until then, no test here is checked"
