from speclint import (
    Criteria,
    Fail,
    NotApplicable,
    Pass,
    Rule,
    Sample,
    Sentence,
    Skill,
    Unsure,
    Verdict,
    Verdicts,
)
from speclint_rules.studio import _approval as words
from speclint_rules.studio._wording import affirming, saying

_REMEDY = (
    "Have it show one complete changeset and wait for approval before it writes, "
    "and ask for fresh approval if the scope grows"
)


class StudioWriteApproval(Rule):
    """A skill that writes files without bounded approval.

    ## What it does

    A skill that writes must get approval first, for one whole changeset or section by section, and
    fresh approval for any wider scope. One that never asks, or says to write without asking, is an
    error. If it asks, and its words leave the order or the scope open, the rule asks the judge.

    A skill that writes nothing gets a warning unless it says that it is read-only.

    The rule reads English prose, and not code samples.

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
    criteria = Criteria(
        version=1,
        text=(
            "Answer pass if the skill changes no files, or if every write waits for the user's "
            "approval of what will be written (all of it at once, or one section at a time) and "
            "nothing beyond the approved files and edits can be written without asking again. "
            "Answer fail if a write can come before its approval, or if one yes lets the agent "
            "write things that the user was not shown."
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
        sentences = skill.sentences
        is_read_only = saying(words.READ_ONLY, sentences) or words.READ_ONLY.search(
            skill.description
        )
        if writes := affirming(words.WRITES, sentences):
            # Beside a claim to be read-only, only an order that names a path is surely a write.
            named = [one for one in writes if words.NAMES_PATH.search(one.text)]
            yield _weigh(skill, writes[0], surely_writes=bool(named) or not is_read_only)
        elif is_read_only:
            yield NotApplicable("read-only")
        elif hints := affirming(words.MAY_WRITE, sentences) or affirming(
            words.ASKS_AGAIN, sentences
        ):
            yield _weigh(skill, hints[0], surely_writes=False)
        else:
            yield Fail(
                skill.header,
                "The skill seems to write nothing, but does not say that it is read-only",
                'Add a line such as "This skill is read-only"',
                severity="warning",
            )


def _weigh(skill: Skill, write: Sentence, surely_writes: bool = True) -> Verdict:
    sentences = skill.sentences
    asks = affirming(words.ASKS, sentences)
    promise = saying(words.ASKS_FIRST, sentences)
    if not asks and not promise and surely_writes:
        return _fault(write, "The skill writes files and never asks for approval")
    breaches = affirming(words.SKIPS_ASKING, sentences) + affirming(words.ASKS_TOO_LATE, sentences)
    is_early = bool(asks) and asks[0].span.start_byte <= write.span.start_byte
    if breaches and not promise and (not is_early or asks[0] in breaches):
        return _fault(breaches[0], "The skill writes files before it has approval")
    again = [one for one in sentences if words.ASKS_AGAIN.search(one.text)]
    is_bounded = saying(words.ONE_UNIT, sentences) and saying(words.WIDER_SCOPE, again)
    is_promised = promise and promise.block.heading == write.block.heading
    if is_bounded and not breaches and (is_early or is_promised):
        return Pass("approval comes first, and again for wider scope")
    return Unsure(
        "Does every write wait for approval of a bounded change, and wider scope for a fresh one?",
        _fault(write, "The skill can write files without approval of the whole change"),
    )


def _fault(sentence: Sentence, message: str) -> Fail:
    return Fail(sentence.span.first_line(), message, _REMEDY)
