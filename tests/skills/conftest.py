import pytest

SORT = """
---
name: sort
description: Use when the post needs sorting.
---

Usage: `$sort [tray]`. With no argument, sort every tray.

## Phase 1: Read

Show one complete changeset, and wait for approval before writing `trays.md`.
Any other file needs fresh approval.

## Phase 2: Report

End with COMPLETE, and recommend `$send`.
"""

SEND = """
---
name: send
description: Use when the post is sorted.
---

Save the list to `sent.md`.
"""

CATALOG = """
version: 2
skills:
  - {name: sort, spec: Test Framework/skills/sort.md, priority: low, category: utility,
     last_static: 2030-01-02, last_static_result: PASS, last_spec: "", last_category: ""}
  - {name: send, spec: Test Framework/skills/send.md, priority: high}
agents:
  - {name: clerk, category: qa, last_spec: ""}
  - {name: driver, spec: Test Framework/agents/driver.md, category: qa}
"""

RUBRIC = """
## Baseline

- Be brief.

## Skill Categories

### `utility`

| Metric | PASS criteria |
|---|---|
| **U1 — Static checks** | All seven pass |
| **U2 — Names its tray** | It says `in\\|out` |

> `send` is exempt from U2.

## Agent Categories

### `qa`

| Metric | PASS criteria |
|---|---|
| **Q1 — Tests** | It writes tests |
"""

SPEC = """
# Skill Test Spec: $sort

## Static Assertions (Structural)

- [ ] Has two phases

## Test Cases

### Case 1: Happy path

**Fixture:**
- two letters
- **Tray**: empty

**Input**: `$sort`

**Expected behavior:**
1. Reads the trays

**Assertions:**
- [ ] Asks before
      writing
- [x] Names the tray

```markdown
- [ ] Only a sample
```

---

### Case 2: No post

**Scenario:** nothing came
**Expected:** Says so

## Coverage Notes
"""


@pytest.fixture
def studio(project):
    """Two skills, of which `sort` is compliant and has a spec and a category."""
    return project.write(
        {
            ".git/HEAD": "",
            ".agents/skills/sort/SKILL.md": SORT,
            ".agents/skills/send/SKILL.md": SEND,
            "Test Framework/catalog.yaml": CATALOG,
            "Test Framework/quality-rubric.md": RUBRIC,
            "Test Framework/skills/sort.md": SPEC,
            "Test Framework/agents/qa/clerk.md": "",
        }
    )
