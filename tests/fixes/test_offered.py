"""A fix of `rotten-green` is offered only where the rewritten test means what the old one did."""

import pytest

PYTHON = """from unittest import mock
import numpy as np
import pytest
from pottery import kiln

def test_a():
    {}
"""
RUBY = 'RSpec.describe Kiln do\n  it "fires" do\n    {}\n  end\nend\n'
RAISES = "with pytest.raises(KeyError)"
RAISE_ERROR = "end.to raise_error(KeyError)"


def offers_a_fix(project, path, template, lines):
    code = template.format("\n    ".join(lines.replace(">>", "    ").split("|")))
    project.write({path: code})
    report = project.run("check", "--select", "rotten-green", "--output-format", "json").json
    [finding] = report["findings"]
    return finding["fix"] is not None


@pytest.mark.parametrize(
    ("lines", "is_offered"),
    [
        (f"{RAISES}:|>>kiln.fire()|>>assert kiln.cone == 0", True),
        (f"{RAISES} as error:|>>kiln.fire()|>>assert error.value.args == (1,)", True),
        (f"{RAISES}:|>>cone = kiln.fire()|>>assert cone + 1 == 1", False),
        (f"cone = 0|{RAISES}:|>>cone = kiln.fire()|>>assert cone + 1 == 1", False),
        (f"{RAISES}:|>>pot = kiln.load()|>>kiln.fire()|>>assert kiln.cone == 0, f'{{pot}}'", False),
        (f"{RAISES}, mock.patch('pottery.FUEL', 0):|>>kiln.fire()|>>assert kiln.fuel == 0", False),
        (f"{RAISES}:|>>kiln.cone = kiln.fire()|>>assert kiln.cone == 0", False),
        (f"{RAISES}:|>>pot, *rest = kiln.fire()|>>assert [*rest] == []", False),
        (f"{RAISES}:|>>import glaze|>>kiln.fire()|>>assert glaze.DRY == 0", False),
        (f"read = lambda: c|{RAISES}:|>>c = kiln.fire()|>>assert read() + 1 == 1", False),
        ("np.allclose(kiln.curve(), [1, 2])", True),
        ("np.isclose(kiln.curve(), [1, 2])", False),
        ("door = mock.Mock()|door.state == 'shut'|assert kiln.fire(door)", False),
        ("door = mock.Mock()|kiln.fire(door)|door.shut.called_once()", True),
        ("door = mock.Mock()|kiln.fire(door)|door.shut.called_once('hard')", False),
    ],
)
def test_in_python(project, lines, is_offered):
    assert offers_a_fix(project, "test_a.py", PYTHON, lines) == is_offered


@pytest.mark.parametrize(
    ("lines", "is_offered"),
    [
        (f"expect do|>>Kiln.fire|>>expect(Kiln.count).to eq(0)|{RAISE_ERROR}", True),
        (f"expect do|>>@c = Kiln.fire|>>expect(@c + 1).to eq(1)|{RAISE_ERROR}", False),
        (
            f"k = K.new|expect do|>>k.size = K.fire|>>expect(k.size).to eq(0)|{RAISE_ERROR}",
            False,
        ),
        (f"expect do|>>a, b = Kiln.load|>>Kiln.fire|>>expect(b).to eq(0)|{RAISE_ERROR}", False),
        (f"expect do|>>Kiln.fire|>>expect(Kiln.count).to eq(0)|{RAISE_ERROR} if Kiln.gas?", False),
        (f"expect do|>>Kiln.fire|>>expect(Kiln.count).to eq('a|>>b')|{RAISE_ERROR}", False),
        ("expect { Kiln.fire.to raise_error(KeyError) }", True),
        ("expect { Kiln.cone.to eq(6) }", False),
        ("expect(Kiln.fire.to raise_error(KeyError))", False),
        ("expect { pot = Kiln.load; Kiln.fire.to change { pot.state } }", False),
    ],
)
def test_in_ruby(project, lines, is_offered):
    assert offers_a_fix(project, "a_spec.rb", RUBY, lines) == is_offered
