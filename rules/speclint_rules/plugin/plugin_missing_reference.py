import re
from collections import defaultdict
from collections.abc import Iterator

from speclint import (
    Criteria,
    Document,
    Fail,
    Instructions,
    Kind,
    Related,
    Rule,
    Sample,
    Span,
    Unsure,
    Verdicts,
)
from speclint_rules.plugin._shared.parts import loaded_instructions
from speclint_rules.skill._shared.spelling import near_miss

_BUILT_IN_AGENTS = {"general-purpose", "explore", "plan", "claude", "claude-code-guide", "bash"}
_QUALIFIED = re.compile(
    rb"(?:(?P<command>(?<![^\s`(\"*])/)|subagent_type\W{1,4}|Skill\(\W?)"
    rb"(?P<plugin>[a-z][\w-]*+):(?:[\w-]++:)*+(?P<name>[a-z][a-z\d_-]*[a-z\d])(?![\w*<{\[/:-])"
)


class PluginMissingReference(Rule):
    """A call to a skill, command or agent that its plugin does not have.

    ## What it does

    Reports `/plugin:name`, `Skill(plugin:name)` and `subagent_type: plugin:name` in a skill, agent
    or command, if the plugin is in the repository and holds nothing of that name. It also checks
    `agent:` in a skill that forks, and `skills:` in an agent.

    A name without a plugin's prefix may be one that the user has installed. It is a finding in a
    plugin if no plugin beside it has the name, and a question in a project's `.claude/` folder.
    The rule also asks about a command that is shown in a code sample, and when most of a file's
    calls to one plugin lead nowhere, since another plugin may have the same name.

    ## Why it matters

    A step that hands over to a renamed skill fails. A skill that forks to a missing agent runs in
    the general one, without a message.

    ## Example

    ```json title=".claude-plugin/plugin.json"
    {"name": "mail"}
    ```

    ```markdown title="commands/sort.md"
    Sort the inbox. If more mail has come, run `/mail:tidy` again.
    ```

    ## Better

    ```json title=".claude-plugin/plugin.json"
    {"name": "mail"}
    ```

    ```markdown title="commands/sort.md"
    Sort the inbox. If more mail has come, run `/mail:sort` again.
    ```
    """

    slug = "plugin-missing-reference"
    default = True
    kinds = (
        Kind("skill", "No skill or command has the name."),
        Kind("agent", "No agent has the name."),
    )
    criteria = Criteria(
        version=1,
        text=(
            "The file names a skill, command or agent that its repository does not have. Answer "
            "pass if the name only illustrates a point, or if the text says that it is optional or "
            "is installed from elsewhere. Answer fail if the file counts on it being there."
        ),
        samples=(
            Sample(
                "fail", ".claude/agents/a.md", "---\nskills: [tariffs]\n---\nUse our tariffs.\n"
            ),
            Sample(
                "pass",
                ".claude/agents/a.md",
                "---\nskills: [pdf]\n---\nThe pdf skill comes from the user's own setup.\n",
            ),
        ),
    )

    def check_document(self, document: Document) -> Verdicts:
        if (instructions := loaded_instructions(document)) and instructions.loaded_by:
            yield from _in_front_matter(instructions)
            yield from _in_body(instructions)


def _in_front_matter(document: Instructions) -> Iterator[Fail | Unsure]:
    is_agent = document.role == "agent"
    field = document.front_matter.fields.get("skills" if is_agent else "agent")
    if not field or not (is_agent or document.front_matter.text("context") == "fork"):
        return
    kind = "skill" if is_agent else "agent"
    plugins = document.disk.plugins_around(document.folder)
    homes = [plugin.root for plugin in plugins]
    homes += [] if document.project is None else [f"{document.project}/.claude".lstrip("/")]
    for node in field.node.items or [field.node]:
        for written in re.findall(r"[^\s,]+", node.value if isinstance(node.value, str) else ""):
            prefix, name = written.partition(":")[0], written.rpartition(":")[2]
            is_foreign = ":" in written and all(plugin.name != prefix for plugin in plugins)
            if is_foreign or (not is_agent and name.lower() in _BUILT_IN_AGENTS):
                continue
            known = {known for home in homes for known in _names(document, home, kind)}
            if name not in known:
                fault = _fault(node.span, written, kind, "the repository", known)
                yield fault if document.plugin or near_miss(name, known) else _asked(fault, written)


def _in_body(document: Instructions) -> Iterator[Fail | Unsure]:
    source, start, end = document.body.span
    calls: dict[str, dict[tuple[str, str], list[Span]]] = defaultdict(lambda: defaultdict(list))
    for found in _QUALIFIED.finditer(source.data, start, end):
        kind = "agent" if found[0].startswith(b"subagent") else "skill"
        span = Span(source, found.start("plugin"), found.end())
        calls[found["plugin"].decode()][found["name"].decode(), kind].append(span)
    plugins = document.disk.plugins_around(document.folder) if calls else ()
    for prefix, places in calls.items():
        members = [document.disk.members(found.root) for found in plugins if found.name == prefix]
        agents = {name for found in members for name in found.agents}
        # People write an agent as a command too, and the model knows what they mean.
        known = {"agent": agents, "skill": agents.union(*(found.skills for found in members))}
        missing = [(name, kind) for name, kind in places if known[kind] and name not in known[kind]]
        # If most of the names are strange, the text may mean another plugin of the same name.
        may_be_a_namesake = len(missing) > max(1, len(places) / 2)
        for name, kind in missing:
            first, *others = spans = places[name, kind]
            fault = _fault(first, first.text, kind, f"the plugin `{prefix}`", known[kind])
            fault = fault._replace(related=[Related(span, "also here") for span in others[:3]])
            blocks = map(document.body.block_at, spans)
            is_shown = kind == "skill" and all(block and block.kind == "code" for block in blocks)
            yield _asked(fault, first.text) if is_shown or may_be_a_namesake else fault


def _names(document: Instructions, folder: str, kind: str) -> frozenset[str]:
    members = document.disk.members(folder)
    return members.agents if kind == "agent" else members.skills


def _fault(span: Span, written: str, kind: str, place: str, known: set[str]) -> Fail:
    meant = near_miss(written.rpartition(":")[2], known)
    return Fail(
        span,
        f"`{written}` names no {'skill or command' if kind == 'skill' else kind} in {place}",
        f"Did you mean `{meant}`?" if meant else f"Correct the name, or add the {kind}",
        kind=kind,
    )


def _asked(fault: Fail, written: str) -> Unsure:
    return Unsure(f"Does this work without `{written}` in the repository?", fault, written)
