from speclint import ConfigFile, Document, Instructions, Kind, Rule, Verdicts
from speclint_rules.plugin.plugin_field_value import components, manifests


class PluginFieldValue(Rule):
    """A field of a manifest, hook, agent or command that is absent or that its host cannot use.

    ## What it does

    Reports a required field that is absent, a value of the wrong type, a plugin's name that cannot
    be installed or is listed twice, and a component path in a form that Claude Code refuses: one
    without `./`, with `..`, a folder under `agents` or a file under `skills`.

    It reports an MCP server's `${user_config.…}` that the manifest does not declare, and as a note,
    a third party's plugin whose name starts with `claude-` or `anthropic-`.

    In hooks it reports an entry that is not `{"matcher": …, "hooks": [{"type": …}]}`. In
    `.claude/agents/` it reports an agent that has only one of `name` and `description`.

    ## Why it matters

    One such field in a manifest makes the whole plugin or marketplace fail to load. A hook, server
    or agent with one is dropped without a message.

    ## Example

    ```json title=".claude-plugin/plugin.json"
    {"name": "mail", "author": "Post Room"}
    ```

    ## Better

    ```json title=".claude-plugin/plugin.json"
    {"name": "mail", "author": {"name": "Post Room"}}
    ```
    """

    slug = "plugin-field-value"
    default = True
    kinds = (
        Kind("missing-field", "A required field is absent."),
        Kind("wrong-value", "A value has the wrong type or form."),
        Kind("duplicate-name", "A marketplace lists two plugins with one name."),
        Kind("reserved-name", "A plugin's name passes for one of Anthropic's own."),
        Kind("undeclared-option", "A server uses an option that `userConfig` does not declare."),
    )

    def check_document(self, document: Document) -> Verdicts:
        if isinstance(document, ConfigFile) and not document.flaw:
            yield from manifests.faults(document)
        elif isinstance(document, Instructions) and document.role != "skill":
            yield from components.front_matter_faults(document)
        yield from components.hook_faults(document)
