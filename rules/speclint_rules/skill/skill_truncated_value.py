import re

from speclint import Fail, Field, Kind, Rule, Skill, Span, Verdicts
from speclint_rules.skill._shared.loading import if_loaded
from speclint_rules.skill._shared.quoting import comment_after, quoting

_REMARK = re.compile(r"\s+#\s*(?:TODO|FIXME|NOTE|XXX|noqa|yamllint)\b|\s{2,}# ")


class SkillTruncatedValue(Rule):
    """A name or description that YAML cuts short at ` #`.

    ## What it does

    Reports an unquoted `name` or `description` in which a space and a `#` start a comment that
    reads as part of the value.

    A comment that looks meant is left alone: `# ` after two spaces, after a finished sentence or
    after a name that equals its folder, and one that starts with `TODO` or the like.

    The fix puts the whole text in quotes.

    ## Why it matters

    The front matter is valid, so no host says a word. The agent sees only the first part of the
    description, and the lost part is often the one that says when to use the skill.

    ## Example

    ```markdown
    ---
    name: example
    description: Posts a digest to #releases. Use when a version has shipped.
    ---
    ```

    ## Better

    ```markdown
    ---
    name: example
    description: "Posts a digest to #releases. Use when a version has shipped."
    ---
    ```
    """

    slug = "skill-truncated-value"
    default = True
    kinds = (Kind("cut-at-hash", "` #` starts a comment in the middle of the value."),)

    @if_loaded
    def check_skill(self, skill: Skill) -> Verdicts:
        for key in ("name", "description", "when_to_use"):
            field = skill.front_matter.fields.get(key)
            comment = field and comment_after(field)
            if not field or not comment or _is_meant(comment, field, skill):
                continue
            lost = comment._replace(start_byte=comment.start_byte + comment.text.index("#"))
            start = field.span.start_byte if field.span.text else lost.start_byte
            yield Fail(
                lost,
                f"YAML cuts the `{key}` at ` #`, so hosts never see `{lost.brief(40)}`",
                "Put the value in quotes",
                label="read as a comment",
                fix=quoting(Span(skill.source, start, lost.end_byte)),
                kind="cut-at-hash",
            )


def _is_meant(comment: Span, field: Field, skill: Skill) -> bool:
    if _REMARK.match(comment.text):
        return True
    is_whole = field.text.endswith((".", "!", "?")) or field.text == skill.folder_name
    return is_whole and comment.text.lstrip().startswith("# ")
