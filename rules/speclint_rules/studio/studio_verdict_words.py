import re

from speclint import Fail, Kind, Pass, Rule, Skill, Verdicts

_WORD = re.compile(r"\b(?:PASS|FAIL|CONCERNS|APPROVED|BLOCKED|COMPLETE|READY|(?:NON-)?COMPLIANT)\b")
_COMMENT = re.compile(r"<!--.*?(?:-->|$)", re.DOTALL)


class StudioVerdictWords(Rule):
    """A workflow that names no verdict.

    ## What it does

    Looks in the body for one of `PASS`, `FAIL`, `CONCERNS`, `APPROVED`, `BLOCKED`, `COMPLETE`,
    `READY`, `COMPLIANT` and `NON-COMPLIANT`, as a whole word in capitals. One in a report template
    counts, and one in a comment does not.

    ## Why it matters

    A fixed word tells the user, and the skill that runs next, how this one ended.

    ## Example

    ```markdown
    Say whether the story can be started.
    ```

    ## Better

    ```markdown
    End with READY if the story can be started, and with BLOCKED if not.
    ```
    """

    slug = "studio-verdict-words"
    severity = "error"
    kinds = (Kind("no-verdict-word", "None of the studio's verdict words appears."),)

    def check_skill(self, skill: Skill) -> Verdicts:
        texts = (_COMMENT.sub("", block.span.text) for block in skill.body.blocks)
        if words := dict.fromkeys(word for text in texts for word in _WORD.findall(text)):
            yield Pass(", ".join(words))
        else:
            yield Fail(
                skill.header,
                "No verdict keyword appears",
                "Say how the skill ends, with a word such as PASS, FAIL, COMPLETE or BLOCKED",
                kind="no-verdict-word",
            )
