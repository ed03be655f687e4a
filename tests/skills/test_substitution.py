"""Each expectation is what Claude Code 2.1.358 sent to a mock of its API."""

import pytest

from speclint.model.source import Source
from speclint.skills.substitution import commands, substitute


def sent(text, arguments="oak 'red pine' elm"):
    return substitute(text, arguments, ["wood", "b", "c", "last"], {"CLAUDE_SKILL_DIR": "/s"})


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("$0, $1 and $ARGUMENTS[2]", "oak, red pine and elm"),
        ("$ARGUMENTS", "oak 'red pine' elm"),
        ("$wood [$last]", "oak []"),
        ("$0/month, USD$0 or $0.", "oak/month, USDoak or oak."),
        ("awk '$0 == 2 {print $2}'", "awk 'oak == 2 {print elm}'"),
        ("awk '{print $0; exit}'", "awk '{print oak; exit}'"),
        (r"\$0 \\$0 \$ARGUMENTS", r"$0 \\oak $ARGUMENTS"),
        ("${CLAUDE_SKILL_DIR}/é", "/s/é"),
    ],
)
def test_placeholders_are_replaced(written, expected):
    assert sent(written) == expected


@pytest.mark.parametrize(
    "written",
    [
        "$1.50 $1,000 $1k US$1 ${1} $01 $7",
        "awk -F: '{ print $1, $2 }'",
        "$wood_x $wood[0] ${wood} $other",
        "$CLAUDE_SKILL_DIR ${CLAUDE_PLUGIN_ROOT}",
    ],
)
def test_look_alikes_are_left_alone(written):
    assert sent(written) == written


def test_commands_run_after_white_space_in_samples_too():
    text = b"!`a`\nx!`no` (!`no`)\n`save !` or `no`\n`` !`b` ``\n```md\n- !`c`\n```\n```!\nd\n```\n"
    assert [found.name for found in commands(Source("", text).whole())] == ["a", "b", "c", "d"]
