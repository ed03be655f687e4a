import re

from speclint import (
    Criteria,
    Fail,
    Kind,
    NotApplicable,
    Pass,
    Rule,
    Sample,
    Skill,
    Span,
    Unsure,
    Verdicts,
)
from speclint_rules.studio._shared.hosts import is_for_codex
from speclint_rules.studio._shared.wording import affirming, phrase, saying

_TAKES_ARGUMENTS = phrase(r"arguments?|(?<!failure )modes")
_WHEN_MISSING = phrase(r"no arguments?|without (?:an )?arguments?|omitted|is missing|defaults?")
_ABOUT_MODES = phrase(r"(?<!review )(?<!failure )modes?|sub-?commands?")
_MODE = r"`([a-z][a-z-]*)(?: [^`]*)?`"


class StudioInvocation(Rule):
    """A skill that takes arguments and does not say how to call it.

    ## What it does

    If a skill takes arguments or has modes, it must show a usage form that starts with `$` and its
    name, and say what happens when an argument is missing. The modes that it lists and those in the
    usage form must be the same. If `[skills] hosts` leaves out Codex, `/name` or an `argument-hint`
    will do for the usage form.

    A missing usage form is a finding if the skill has `$ARGUMENTS`, an `argument-hint` or a sample
    call. The rule asks the judge if the modes seem to differ, or if the skill has none of the terms
    `no argument`, `without an argument`, `omitted`, `is missing` and `default`.

    ## Why it matters

    Codex has no `argument-hint`. The body is the only place where the user and the agent learn how
    the skill is called, and an agent with no rule for a missing argument guesses.

    ## Example

    ```markdown
    The skill has two modes: `quick` and `full`.
    ```

    ## Better

    ```markdown
    Usage: `$example [quick|full]`

    The skill has two modes: `quick` and `full`. With no argument, run `quick`.
    ```
    """

    slug = "studio-invocation"
    kinds = (
        Kind("no-usage", "The skill takes arguments, and shows no usage form."),
        Kind("missing-argument", "It does not say what a missing argument does.", "question"),
        Kind("mode-mismatch", "Its usage form and its list of modes differ.", "question"),
    )
    criteria = Criteria(
        version=1,
        text=(
            "A skill that takes arguments from the user must show how it is called, say what "
            "happens when an argument is missing, and describe just the modes that its usage form "
            "offers. Answer pass if the skill takes no arguments, or if the fault that the "
            "question names is not there. Otherwise answer fail."
        ),
        samples=(
            Sample("pass", "trays/SKILL.md", "Usage: `$trays <tray>`. On a bare call, sort all.\n"),
            Sample("fail", "trays/SKILL.md", "Usage: `$trays <tray>`. Sort that tray.\n"),
        ),
    )

    def check_skill(self, skill: Skill) -> Verdicts:
        name, sentences = re.escape(skill.name), skill.sentences
        body = skill.body.span.text
        sign = r"\$" if is_for_codex(skill) else r"(?<![\w./])[$/]"
        forms = re.findall(rf"{sign}{name}(?![\w/-])([^`\n]*)", body)
        hint = skill.front_matter.fields.get("argument-hint")
        forms += [hint.span.text] if hint and not is_for_codex(skill) else []
        takers = affirming(_TAKES_ARGUMENTS, sentences)
        is_sure = hint or re.search(rf"[$/]{name} +[\[<-]|`[$/]{name} +\w|\$ARGUMENTS", body)
        if not takers and not is_sure:
            yield NotApplicable("takes no arguments")
            return
        span = takers[0].span.first_line() if takers else skill.header
        faults = _mismatches(skill, forms, span) if forms else [_no_usage(skill, span)]
        if not saying(_WHEN_MISSING, sentences):
            message = "The skill does not say what a missing argument does"
            remedy = 'Add a line such as "With no argument, ask for one"'
            faults.append(Fail(span, message, remedy, kind="missing-argument"))
        for fault in faults:
            is_proved = is_sure and fault.kind == "no-usage"
            question = f"Is the skill free of this fault? {fault.message}."
            yield fault if is_proved else Unsure(question, fault, subject=fault.kind)
        if not faults:
            yield Pass("usage form and missing argument are described")


def _no_usage(skill: Skill, span: Span) -> Fail:
    call = ("$" if is_for_codex(skill) else "/") + skill.name
    message = f"The skill takes arguments, but shows no `{call}` usage form"
    return Fail(span, message, f"Add a line such as: Usage: `{call} <argument>`", kind="no-usage")


def _mismatches(skill: Skill, forms: list[str], span: Span) -> list[Fail]:
    usage = "\n".join(forms).replace("\\|", "|")
    modes = _modes(skill)
    unshown = [mode for mode in modes if mode not in re.findall(r"[a-z][a-z-]*", usage)]
    choices = re.findall(r"(?m)^ *[\[<]?([a-z-]+(?: ?\| ?[a-z-]+)+)", usage)
    rest = re.sub(rf"\${re.escape(skill.name)}[^`\n]*\|[^`\n]*", "", skill.body.span.text).lower()
    offered = dict.fromkeys(re.findall(r"[a-z-]+", " ".join(choices)) if modes else ())
    if unshown and not re.search(r"[\[<](?:mode|sub-?command|command)[\]>]", usage):
        message = f"The usage form lacks the mode {_listed(unshown)}"
    elif unknown := [mode for mode in offered if not re.search(rf"\b{mode}\b", rest)]:
        message = f"The usage form offers {_listed(unknown)}, which is never described"
    else:
        return []
    remedy = "Make the usage form and the list of modes agree"
    return [Fail(span, message, remedy, kind="mode-mismatch")]


def _modes(skill: Skill) -> list[str]:
    """Those named after "modes:", or at the start of the items and rows that such words lead."""
    found: list[str] = []
    for sentence in skill.sentences:
        block, text = sentence.block, sentence.text
        title = block.heading.title if block.heading else ""
        is_listing = _ABOUT_MODES.search(block.lead.text[-200:] if block.lead else title)
        opening = re.match(rf"[|# ]*(?:Mode:? )?{_MODE}", text)
        if opening and is_listing and sentence.span.start_byte == block.span.start_byte:
            found.append(opening[1])
        elif listing := re.search(r"(?i)\bmodes(?::| are|,) (.*)", text):
            found += re.findall(_MODE, listing[1])
    return list(dict.fromkeys(found))


def _listed(modes: list[str]) -> str:
    return ", ".join(f"`{mode}`" for mode in modes)
