"""Values share their parts, so a walk that forgets where it has been doubles with each step."""

import pytest

from speclint.config.catalog import Catalog
from speclint.testing import check_code

STEPS = 60
GROWTH = {
    "branches": (
        "    if shop.version > 1:\n        names += ['b']\n",
        "for name in names:\n        assert shop.find(name) == name",
    ),
    "conditions": ("    names = names and names\n", "if names:\n        assert shop.total() == 1"),
    "nesting": (
        "    names, copies = [names, names, names], [copies, copies, copies]\n",
        "assert shop.keep(names) == shop.keep(copies) or shop.keep(names) != shop.keep(copies) - 1",
    ),
}


@pytest.mark.parametrize("slug", ["tautology-theatre", "vacuous-assertion", "conditional-logic"])
@pytest.mark.parametrize("shape", GROWTH)
def test_a_value_with_many_paths_is_followed_to_its_end(slug, shape):
    step, check = GROWTH[shape]
    start = "import shop\n\ndef test_names():\n    names, copies = ('a',), ('a',)\n"
    said = check_code(Catalog().load(slug), {"test_a.py": f"{start}{step * STEPS}    {check}\n"})
    assert [verdict.status for verdict in said] == ["pass"]
