from speclint import Criteria, Document, Instructions, Kind, Rule, Sample, Verdicts
from speclint_rules.skill.skill_substitution.arguments import replaced_by_mistake
from speclint_rules.skill.skill_substitution.commands import run_from_samples
from speclint_rules.skill.skill_substitution.variables import left_unreplaced, unknown_to_codex


class SkillSubstitution(Rule):
    r"""Text that the host replaces or runs when it should not, or leaves when it should replace it.

    ## What it does

    Before the model sees a skill or a command, Claude Code puts arguments in place of `$0` to `$9`,
    runs each `` !`command` ``, and fills in variables such as `${CLAUDE_PLUGIN_ROOT}`, in code
    samples too. In files that have it among their [hosts](../skills.md#hosts), these are findings:

    - a `$1` among other amounts, or in a sample's own program, if the file takes arguments;
    - a `!` command in a sample of Markdown or YAML, or in a code span;
    - `$CLAUDE_PLUGIN_ROOT/…` or the like without braces, if the path leads to a real file;
    - `${CLAUDE_PLUGIN_ROOT}/…` in `.claude/`, if a command runs it or it leads to a real file.

    Where that second sign is absent, the rule asks. A plain `$1` passes in a command, and in a
    skill with `argument-hint` or `arguments`.

    The host leaves `$1.50`, `$1,000`, `$1k`, `${1}` and `awk '{print $1}'` alone, and so does the
    rule. Codex replaces nothing, so a path that starts with one of these variables is reported if
    Codex is the only host or the config names it.

    ## Why it matters

    The author sees the file, and the model sees something else: a price turned into a word of the
    request, or a script at `/scripts/run.py`. A command that is not permitted ends the skill before
    it starts.

    ## Example

    ```markdown title=".claude/skills/quote/SKILL.md"
    Quote for $ARGUMENTS. A sack costs $12, and delivery $2 more.
    ```

    ## Better

    ```markdown title=".claude/skills/quote/SKILL.md"
    Quote for $ARGUMENTS. A sack costs $12.00, and delivery $2.00 more.
    ```
    """

    slug = "skill-substitution"
    default = True
    kinds = (
        Kind("argument-in-price", "An amount such as `$5` is replaced by an argument."),
        Kind("argument-in-code", "A sample's own `$1` is replaced by an argument."),
        Kind("command-in-sample", "A `!` command that is only shown runs."),
        Kind("unbraced-variable", "A variable without braces is not replaced, and is not set."),
        Kind("outside-plugin", "A plugin's variable is used outside any plugin."),
        Kind("unknown-to-codex", "A variable of Claude Code's is used in a skill for Codex."),
    )
    criteria = Criteria(
        version=1,
        text=(
            "Claude Code rewrites this file before the model reads it, in code samples too. It "
            "replaces `$0` to `$9` with words of the request, runs each !`command`, and replaces "
            "`${CLAUDE_…}` only if it has braces, and a plugin's variables only in a plugin. None "
            "of these is set in the agent's shell. Answer fail if what happens to the text in "
            "question misleads the agent or breaks a step. Answer pass if the author meant it, or "
            "if the text only shows what to write in some other file and is still shown rightly."
        ),
        samples=(
            Sample("fail", ".claude/skills/toll/SKILL.md", "# Toll\n\nCharge $2 for a bicycle.\n"),
            Sample("pass", ".claude/skills/open/SKILL.md", "# Open\n\nOpen the ticket $0.\n"),
        ),
    )

    def check_document(self, document: Document) -> Verdicts:
        if not isinstance(document, Instructions) or not document.placement.is_loaded:
            return
        if "claude-code" in document.loaded_by:
            yield from left_unreplaced(document)
            if document.role != "agent":
                yield from replaced_by_mistake(document)
                yield from run_from_samples(document)
        is_for_codex = "codex" in document.hosts or document.loaded_by == {"codex"}
        if is_for_codex and document.role == "skill":
            yield from unknown_to_codex(document)
