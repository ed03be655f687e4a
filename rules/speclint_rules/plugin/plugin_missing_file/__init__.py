from speclint import ConfigFile, Document, HostFile, Instructions, Kind, Rule, Sample, Verdicts
from speclint_rules.plugin.plugin_missing_file import declared, scripts
from speclint_rules.skill._shared.missing_files import CRITERIA, missing_files


class PluginMissingFile(Rule):
    """A source, component, icon or script that a plugin names and does not have.

    ## What it does

    Reports a path that leads nowhere, or only in another letter case, in a marketplace, a plugin's
    manifest or `agents/openai.yaml`, and in the command of a hook or an MCP server. In agents and
    commands it checks the paths that start with `${CLAUDE_PLUGIN_ROOT}`, as `skill-missing-file`
    does in skills.

    A remote source is never fetched, and passes as remote. A source or component that is absent and
    that git ignores is a note that says so. A script that git ignores passes, since a build makes
    it, and so does one whose command first tests that it is there.

    ## Why it matters

    The marketplace offers a plugin that cannot be installed, or the plugin loads without one of its
    parts. A hook whose script is missing fails on every event, and guards nothing.

    ## Example

    ```json title=".claude-plugin/marketplace.json"
    {"name": "office", "owner": {"name": "Office"},
     "plugins": [{"name": "mail", "source": "./post"}]}
    ```

    ```json title="mail/.claude-plugin/plugin.json"
    {"name": "mail"}
    ```

    ## Better

    ```json title=".claude-plugin/marketplace.json"
    {"name": "office", "owner": {"name": "Office"},
     "plugins": [{"name": "mail", "source": "./mail"}]}
    ```

    ```json title="mail/.claude-plugin/plugin.json"
    {"name": "mail"}
    ```
    """

    slug = "plugin-missing-file"
    default = True
    kinds = (
        Kind("source", "A marketplace lists a plugin whose folder does not exist."),
        Kind("component", "A manifest names a skill, agent, command or file that does not exist."),
        Kind("skills-folder", "A Codex plugin with no skills names `./skills`.", default=False),
        Kind("icon", "An icon, logo or screenshot does not exist."),
        Kind("ignored", "A source or component is absent, and git ignores its path."),
        Kind("script", "A hook or an MCP server runs a script that does not exist."),
        Kind("relative-script", "A plugin's hook seeks the plugin's script in the user's project."),
        Kind("anchored-path", "An agent or a command names a file that its plugin lacks."),
    )
    criteria = CRITERIA._replace(
        samples=(
            Sample("fail", ".claude/commands/quote.md", "Our prices: `{baseDir}/rates.csv`.\n"),
            Sample("pass", ".claude/commands/quote.md", "Save them as `{baseDir}/rates.csv`.\n"),
        )
    )

    def check_document(self, document: Document) -> Verdicts:
        if isinstance(document, ConfigFile):
            yield from declared.missing_paths(document)
        elif isinstance(document, Instructions) and document.role != "skill":
            yield from missing_files(document)
        if isinstance(document, HostFile):
            yield from scripts.missing_scripts(document)
