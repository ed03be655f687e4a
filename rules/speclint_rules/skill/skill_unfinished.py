import re

from speclint import Document, Fail, Instructions, Kind, Rule, Span, Verdicts, fenced_samples

_CONFLICT = re.compile(rb"^<{7} .*(?=(?:\n(?!<{7} ).*)+?\n>{7} )", re.MULTILINE)


class SkillUnfinished(Rule):
    """Instructions that are empty, or still hold a merge conflict.

    ## What it does

    Reports a skill with nothing after its front matter, and git's conflict markers in a skill, an
    agent or a command. Markers in a code sample are left alone.

    ## Why it matters

    Hosts load both without a message. The agent gets no instructions, or two that disagree.

    ## Example

    ```markdown
    ---
    name: example
    description: Sorts the inbox. Use when the user asks to tidy their mail.
    ---
    ```

    ## Better

    ```markdown
    ---
    name: example
    description: Sorts the inbox. Use when the user asks to tidy their mail.
    ---

    Move each newsletter to the archive.
    ```
    """

    slug = "skill-unfinished"
    default = True
    kinds = (
        Kind("empty-body", "Nothing follows the front matter."),
        Kind("merge-conflict", "Conflict markers stand outside any code sample."),
    )

    def check_document(self, document: Document) -> Verdicts:
        if not isinstance(document, Instructions) or document.placement.kind != "installed":
            return
        source, start, end = body = document.body.span
        # Hooks or a forked agent can be all that a skill is for.
        acts = not document.front_matter.fields.keys().isdisjoint(("hooks", "agent"))
        if document.role == "skill" and document.description and not acts and not body.text.strip():
            yield Fail(
                document.header,
                "The skill has no body, so the agent that loads it gets no instructions",
                "Write the instructions below the front matter",
                kind="empty-body",
            )
        if b"\n<<<<<<< " not in b"\n" + source.data:
            return
        samples = [sample.span for sample in fenced_samples(body)]
        for found in _CONFLICT.finditer(source.data, start, end):
            marker = Span(source, *found.span())
            if not any(sample.contains(marker) for sample in samples):
                yield Fail(
                    marker,
                    f"The {document.role} holds a merge conflict, so the agent reads both sides",
                    "Keep one side, and delete the markers",
                    kind="merge-conflict",
                )
