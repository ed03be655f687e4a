from speclint import Edit, Fail, Fix, Rule, Span, Suppression, Verdicts


class UnusedSuppression(Rule):
    """A `speclint: ignore` comment hides nothing.

    ## What it does

    Reports each slug in a suppression whose rule ran, decided, and found nothing there. A rule that
    is not selected, or is unsure, never makes a suppression unused. Nor is one reported in a
    skipped test, or in a shared example, which another file may need it for.

    It also reports a comment that names no rule, one that speclint does not understand, such as
    `# speclint: disable=rotten-green`, and a slug that no rule has. The last is not checked while
    one of the project's plugins is not loaded, since the slug may be that plugin's.

    The fix takes out the slug, or the comment if no other slug is left. It is safe.

    ## Why it matters

    A stale suppression tells readers that something is wrong when nothing is, and it will hide the
    next real fault in that place.

    ## Example

    ```ruby
    RSpec.describe Kettle do
      # speclint: ignore[rotten-green] the thermometer is not built yet
      it "boils" do
        expect(Kettle.new.boil.temperature).to eq(100)
      end
    end
    ```

    ## Better

    ```ruby
    RSpec.describe Kettle do
      it "boils" do
        expect(Kettle.new.boil.temperature).to eq(100)
      end
    end
    ```
    """

    slug = "unused-suppression"
    default = True
    severity = "note"
    priority = "low"

    def check_suppression(self, suppression: Suppression) -> Verdicts:
        if not suppression.understood:
            yield Fail(
                suppression.span.first_line(),
                "speclint does not understand this comment, so it has no effect",
                "Write `speclint: ignore[slug] reason`, or `speclint: ignore-file[slug] reason`",
            )
        elif not suppression.slugs:
            yield Fail(
                suppression.span.first_line(),
                "This suppression names no rule, so it hides nothing",
                "Put the rule's slug in brackets: `speclint: ignore[slug] reason`",
            )

    def check_unused_suppression(self, suppression: Suppression, slug: str) -> Verdicts:
        others = [other for other in suppression.slugs if other != slug]
        if others:
            step, edit = f"Remove `{slug}` from the comment", _relist(suppression.span, others)
        else:
            step, edit = "Remove the comment", Edit(_with_its_space(suppression.span), "")
        yield Fail(
            suppression.span.first_line(),
            f"This suppression of `{slug}` hides nothing",
            step,
            fix=Fix(step, [edit], safe=True),
        )


def _relist(comment: Span, slugs: list[str]) -> Edit:
    data = comment.source.data
    start = data.index(b"[", comment.start_byte) + 1
    return Edit(Span(comment.source, start, data.index(b"]", start)), ", ".join(slugs))


def _with_its_space(comment: Span) -> Span:
    """Its whole lines if it is alone on them, or else the gap that sets it off."""
    source = comment.source
    lines = source.line_span(comment.line, comment.end_line)
    before = source.data[lines.start_byte : comment.start_byte]
    after = source.data[comment.end_byte : lines.end_byte]
    if after.strip():
        return Span(source, comment.start_byte, lines.end_byte - len(after.lstrip()))
    if before.strip():
        return Span(source, lines.start_byte + len(before.rstrip()), lines.end_byte)
    return Span(source, lines.start_byte, min(lines.end_byte + 1, len(source.data)))
