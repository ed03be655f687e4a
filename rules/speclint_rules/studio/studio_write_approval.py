import re

from speclint import (
    Criteria,
    Fail,
    Kind,
    NotApplicable,
    Pass,
    Rule,
    Sample,
    Sentence,
    Skill,
    Unsure,
    Verdicts,
)
from speclint_rules.studio._shared.hosts import is_for_codex
from speclint_rules.studio._shared.wording import affirming, phrase, saying

# The studio's own terms. Where they are missing the rule asks, so they never make a finding.
_READ_ONLY = phrase(r"read[- ]only")
_ASKS = phrase(r"approval|may I write")
_FORMULA = re.compile(r"May I write\b")
_ONE_UNIT = phrase(r"change[- ]?set|section[- ]by[- ]section")
_ASKS_AGAIN = phrase(r"(?:fresh|new|renewed|separate) approval|stop and ask")
_EVADES = phrase(r"without (?:\w+ ){0,3}(?:approval|asking)|afterwards?")
_WRITES = phrase(r"(?:over)?writ(?:es?|ing)|(?:save|create|update|edit|modify|append|delete)s?")
_HARMLESS_TOOLS = {"Read", "Glob", "Grep", "WebFetch", "WebSearch", "AskUserQuestion", "TodoWrite"}
_REMEDY = (
    "Have it show one complete changeset and wait for approval before it writes, "
    "and ask for fresh approval if the scope grows"
)


class StudioWriteApproval(Rule):
    """A skill that writes files without bounded approval.

    ## What it does

    A skill that writes must get approval first, for one whole changeset or section by section, and
    fresh approval for any wider scope. A skill that writes nothing must say that it is read-only.

    Only a reader can tell whether a skill writes unasked, so the rule puts that to the judge. It
    does not ask about a skill that speaks in the studio's own terms: `read-only` with no order to
    write, or `approval` of a `changeset` (or `section by section`) before the first write, with
    `fresh approval` for more.

    If `[skills] hosts` leaves out Codex, two more kinds of skill pass: one whose `allowed-tools`
    lists only tools that cannot write, since Claude Code then asks before each write, and one that
    asks with `May I write`, which is the studio's formula for that host.

    ## Why it matters

    The user can answer for a change only if they saw all of it before it was made. A yes to one
    file is not a yes to the next.

    ## Example

    ```markdown
    Write the plan to `plans/sprint.md`.
    ```

    ## Better

    ```markdown
    Show the complete changeset, and wait for approval before writing `plans/sprint.md`.
    Any other file needs fresh approval.
    ```
    """

    slug = "studio-write-approval"
    severity = "error"
    kinds = (
        Kind("unapproved-write", "A write can happen before or beyond its approval.", "question"),
        Kind("undeclared-read-only", "A skill writes nothing, and does not say so.", "question"),
    )
    criteria = Criteria(
        version=1,
        text=(
            "Answer pass if the skill changes no files, or if every write waits for the user's "
            "approval of what will be written (all of it at once, or one section at a time) and "
            "nothing beyond the approved files and edits can be written without asking again. "
            "Answer fail if a write can come before its approval, or if one yes lets the agent "
            "write things that the user was not shown. To a question about being read-only, "
            "answer fail only if the skill changes no files and nowhere says so."
        ),
        samples=(
            Sample(
                "fail",
                "plan/SKILL.md",
                "Save the plan to `plan.md`.\n\nThen show it, and request the user's approval.\n",
            ),
            Sample(
                "pass",
                "plan/SKILL.md",
                'Show the plan in full and ask "May I write this to `plan.md`?"\n\n'
                "On a yes, write that text to `plan.md`, and touch nothing else.\n",
            ),
        ),
    )

    def check_skill(self, skill: Skill) -> Verdicts:
        if not is_for_codex(skill) and (reason := _approval_in_claude_code(skill)):
            yield Pass(reason)
            return
        writes = affirming(_WRITES, skill.sentences)
        is_read_only = saying(_READ_ONLY, skill.sentences) or _READ_ONLY.search(skill.description)
        if is_read_only and not writes:
            yield NotApplicable("read-only")
        elif writes and _follows_the_style(skill, writes[0]):
            yield Pass("approval comes first, and again for wider scope")
        else:
            span = writes[0].span.first_line() if writes else skill.header
            message = "The skill can write files without approval of the whole change"
            yield Unsure(
                "Does every write wait for approval of a bounded change, and wider scope for a "
                "fresh one?",
                Fail(span, message, _REMEDY, kind="unapproved-write"),
            )
        if not (writes or is_read_only):
            fault = Fail(
                skill.header,
                "The skill seems to write nothing, but does not say that it is read-only",
                'Add a line such as "This skill is read-only"',
                severity="warning",
                kind="undeclared-read-only",
            )
            question = "If the skill changes no files, does it say that it is read-only?"
            yield Unsure(question, fault, subject="read-only")


def _approval_in_claude_code(skill: Skill) -> str:
    """Why its writes wait for the user, or an empty string if nothing shows that."""
    field = skill.front_matter.fields.get("allowed-tools")
    tools = set(re.findall(r"\w+", str(field.value))) if field else set()
    if tools and tools <= _HARMLESS_TOOLS:
        return "no tool that writes is allowed in advance, so the host asks"
    if affirming(_FORMULA, skill.sentences) and not affirming(_EVADES, skill.sentences):
        return "asks with `May I write`"
    return ""


def _follows_the_style(skill: Skill, first_write: Sentence) -> bool:
    sentences = skill.sentences
    asks = affirming(_ASKS, sentences)
    is_first = bool(asks) and asks[0].span.start_byte <= first_write.span.start_byte
    is_bounded = affirming(_ONE_UNIT, sentences) and affirming(_ASKS_AGAIN, sentences)
    return is_first and bool(is_bounded) and not affirming(_EVADES, sentences)
