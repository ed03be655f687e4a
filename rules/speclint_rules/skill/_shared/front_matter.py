"""How to report front matter that a host cannot read."""

from speclint import Fail, Flaw

_WORDING = {
    "missing": (
        "The {role} has no front matter, so it has no name or description",
        "Start the file with `name:` and `description:` between two `---` lines",
    ),
    "misplaced": (
        "The front matter starts on {detail}, and hosts look for it only on line 1",
        "Remove what stands above the opening `---`, or move it below the closing one",
    ),
    "unclosed": (
        "The front matter is never closed, so hosts read none of its fields",
        "Add a line of exactly `---` after the last field",
    ),
    "invalid": (
        "The front matter is not valid YAML ({detail}), so the {role} loses every field",
        "Put the value in quotes, or write it as a block: `description: >-` and indented lines",
    ),
    "not a map": (
        "The front matter is not a set of `key: value` lines, so the {role} has no fields",
        "Write each field as `key: value`, with a space after the colon",
    ),
}


def front_matter_fault(flaw: Flaw, role: str, kind: str) -> Fail:
    message, remedy = _WORDING[flaw.kind]
    return Fail(flaw.span, message.format(detail=flaw.detail, role=role), remedy, kind=kind)
