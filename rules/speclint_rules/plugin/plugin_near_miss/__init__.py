from speclint import ConfigFile, Document, Kind, Rule, Verdicts
from speclint_rules.plugin._shared.parts import loaded_instructions
from speclint_rules.plugin.plugin_near_miss import hooks, keys, tools


class PluginNearMiss(Rule):
    """A key, tool, model, hook event or matcher that nearly spells a real one.

    ## What it does

    Reports a name that differs from one that the host knows by letter case, by `-` or `_`, or by
    one slip of a key. Hosts add names often, so one that is merely unknown passes.

    It also reports `allowed-tools` on an agent, which takes `tools`; a tool whose parenthesis is
    never closed; and a hook matcher that can match no tool, such as `Bash(git push*)`.

    Tools, models and hooks are checked in skills too. The keys of a skill are left to
    `skill-unknown-key`. The fix renames a key. It is unsafe, because the field then takes effect.

    ## Why it matters

    Hosts ignore what they do not know, without a message. An agent that was meant only to read
    gets every tool, and a hook that was meant to guard a command never runs.

    ## Example

    ```markdown title=".claude/agents/reviewer.md"
    ---
    name: reviewer
    description: Reviews a change, and edits nothing.
    allowed-tools: Read, Grep
    ---
    ```

    ## Better

    ```markdown title=".claude/agents/reviewer.md"
    ---
    name: reviewer
    description: Reviews a change, and edits nothing.
    tools: Read, Grep
    ---
    ```
    """

    slug = "plugin-near-miss"
    default = True
    kinds = (
        Kind("key", "The host ignores a key that was meant as one of its own."),
        Kind("tool", "A tool's name is misspelt, or its parenthesis is never closed."),
        Kind("model", "A model's name is misspelt."),
        Kind("event", "A hook event is misspelt, so its hooks never run."),
        Kind("matcher", "A hook's matcher cannot match the tool that it names."),
    )

    def check_document(self, document: Document) -> Verdicts:
        if instructions := loaded_instructions(document):
            yield from keys.in_front_matter(instructions)
            yield from tools.misspelt_tools(instructions)
            yield from tools.misspelt_model(instructions)
        elif isinstance(document, ConfigFile):
            yield from keys.in_config(document)
        yield from hooks.near_misses(document)
