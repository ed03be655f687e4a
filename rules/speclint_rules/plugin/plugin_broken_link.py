from speclint import Document, Instructions, Rule, Verdicts
from speclint_rules.skill._shared.broken_links import CRITERIA, KINDS, broken_links


class PluginBrokenLink(Rule):
    """A relative link in an agent or a command that leads nowhere.

    ## What it does

    Checks the links of agents and commands as `skill-broken-link` checks those of skills. A link
    may start from its own file, from the plugin's folder, or from the project. The rule asks about
    links to bare file names if the file, or one beside it, gives one of the names outside a link:
    those are mostly pages that the agent is to write.

    ## Why it matters

    The agent follows the link, finds nothing, and goes on without the instructions.

    ## Example

    ```markdown title=".claude/commands/ship.md"
    Follow the [checklist](../checklist.md).
    ```

    ## Better

    ```markdown title=".claude/commands/ship.md"
    Follow the [checklist](../checklist.md).
    ```

    ```markdown title=".claude/checklist.md"
    # Checklist
    ```
    """

    slug = "plugin-broken-link"
    default = True
    kinds = KINDS
    criteria = CRITERIA._replace(
        samples=[sample._replace(path=".claude/commands/sort.md") for sample in CRITERIA.samples]
    )

    def check_document(self, document: Document) -> Verdicts:
        if isinstance(document, Instructions) and document.role != "skill":
            yield from broken_links(document, None)
