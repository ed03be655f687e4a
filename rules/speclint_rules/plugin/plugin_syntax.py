from speclint import ConfigFile, Document, Fail, Instructions, Kind, Rule, Verdicts
from speclint_rules.skill._shared.front_matter import front_matter_fault

_LOSS = {
    "plugin": "the plugin does not load",
    "marketplace": "none of its plugins can be installed",
    "hooks": "none of its hooks runs",
    "settings": "its settings and hooks are lost",
    "mcp": "none of its servers starts",
    "openai": "Codex ignores it",
}


class PluginSyntax(Rule):
    """A manifest, hook file, agent or command that its host cannot parse.

    ## What it does

    Reports JSON or YAML that does not parse, and an agent or command whose front matter is
    misplaced, never closed, or YAML that Claude Code does not repair. The file gets this one
    finding, and the rest of the plugin is still checked.

    ## Why it matters

    A plugin with a broken manifest does not load. An agent in a plugin loads with no description
    and with every tool, and one in `.claude/agents/` does not load at all.

    ## Example

    ```json title=".claude-plugin/plugin.json"
    {"name": "mail",}
    ```

    ## Better

    ```json title=".claude-plugin/plugin.json"
    {"name": "mail"}
    ```
    """

    slug = "plugin-syntax"
    default = True
    severity = "error"
    kinds = (
        Kind("invalid-file", "A JSON or YAML file does not parse."),
        Kind("front-matter", "The front matter of an agent or a command cannot be read."),
    )

    def check_document(self, document: Document) -> Verdicts:
        if isinstance(document, ConfigFile) and document.flaw:
            language = "YAML" if document.role == "openai" else "JSON"
            yield Fail(
                document.flaw.span,
                f"The file is not valid {language} ({document.flaw.detail}), "
                f"so {_LOSS[document.role]}",
                "Mend the syntax here or just above"
                + "; JSON allows no comments and no comma before `}` or `]`" * (language == "JSON"),
                kind="invalid-file",
            )
        elif isinstance(document, Instructions) and document.role != "skill":
            flaw = document.front_matter.flaw
            if flaw and flaw.kind != "missing":
                yield front_matter_fault(flaw, document.role, "front-matter")
