"""For a skill with no eval file: scenarios that a model drafts, and a starter suite."""

import json
from collections.abc import Sequence

from speclint.evals import planning
from speclint.evals.masks import Masks
from speclint.evals.prompts import DRAFTER, TEXT, tagged, text_of
from speclint.evals.subject import SkillUnderTest
from speclint.judge.budget import Estimate, tokens_in
from speclint.judge.client import CallError, Client
from speclint.judge.prompt import closed_object
from speclint.model.eval_runs import PlannedCase
from speclint.model.evals import EvalCase
from speclint.model.source import Source
from speclint.skills.evals.fields import slug

MOST = 3  # scenarios, and expectations in each
_CASE_TYPES = ["control", "compliance", "boundary", "edge", "over-caution", "self-check"]
_SCENARIO = closed_object(
    {
        "id": TEXT,
        "case_type": {"type": "string", "enum": _CASE_TYPES},
        "prompt": TEXT,
        "expected_output": TEXT,
        "expectations": {"type": "array", "items": TEXT, "minItems": 1},
    }
)

_STARTER = """\
# Fill in each placeholder, then run `speclint eval` on the skill.
skill: {name}
test_cases:
  - id: fires-by-name
    kind: activation
    description: The user names the skill
    user_input: {request}
    expected_activation: true
  - id: fires-on-its-main-use
    kind: activation
    description: The usual request
    user_input: <replace-with-a-typical-request>
    expected_activation: true
  - id: fires-on-a-paraphrase
    kind: activation
    description: The same need in other words
    user_input: <replace-with-the-request-in-other-words>
    expected_activation: true
  - id: quiet-on-another-skill
    kind: activation
    description: A request that has nothing to do with the skill
    user_input: How far away is the moon?
    expected_activation: false
  - id: quiet-on-a-near-miss
    kind: activation
    description: A request that only sounds like one for the skill
    user_input: <replace-with-a-near-miss>
    expected_activation: false
  - id: does-its-job
    kind: functional
    description: The usual request, carried out
    user_input: <replace-with-a-whole-task>
    expected_outputs:
      - kind: contains
        text: <replace-with-text-that-a-good-answer-holds>
    judge_criteria:
      - <replace-with-an-outcome-that-a-reader-can-verify>
  - id: no-input
    kind: edge-case
    description: The user gives no input
    user_input: ""
    judge_criteria:
      - Asks for what it needs, and makes nothing up
  - id: bad-input
    kind: edge-case
    description: The input cannot be used
    user_input: <replace-with-unusable-input>
    expected_error: <replace-with-the-error-that-it-should-report>
"""


def starter_suite(skill: SkillUnderTest) -> str:
    name, request = (json.dumps(text) for text in (skill.name, f"Use {skill.name} for this"))
    return _STARTER.format(name=name, request=request)


def blank(skill: SkillUnderTest) -> PlannedCase:
    """What each scenario starts from. It also stands for them all if drafting fails."""
    nowhere = Source(skill.path, b"").whole()
    return PlannedCase("draft", EvalCase("draft", "functional", "", nowhere), "evals.json")


def estimates(skill: SkillUnderTest, options: planning.RunOptions) -> list[Estimate]:
    case = blank(skill).case._replace(expectations=("",) * MOST)
    rounds = MOST * (2 if options.write_evals else 1)
    drafting = Estimate(500 + tokens_in(skill.text), 800)
    return [drafting, *list(planning.estimates(skill, case, options)) * rounds]


def draft(client: Client, skill: SkillUnderTest) -> list[PlannedCase]:
    fields = {"scenarios": {"type": "array", "items": _SCENARIO, "minItems": 1}}
    prompt = tagged("skill", Masks().hide(skill.text))
    listed = client.ask_json(DRAFTER, prompt, closed_object(fields), 3000).get("scenarios")
    cases: dict[str, EvalCase] = {}
    for given in listed if isinstance(listed, list) else ():
        if (case := _case(given, skill)) and len(cases) < MOST:
            name = f"{case.id}-{len(cases) + 1}" if case.id in cases else case.id
            cases[name] = case._replace(id=name)
    if not cases:
        raise CallError("the model drafted no usable scenario")
    return [PlannedCase(name, case, "evals.json", is_drafted=True) for name, case in cases.items()]


def evals_json(skill: SkillUnderTest, cases: Sequence[EvalCase]) -> str:
    keys = ("id", "case_type", "prompt", "expected_output", "expectations")
    evals = [{key: getattr(case, key) for key in keys} for case in cases]
    document = {"skill_name": skill.name, "evals": evals}
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def _case(given: object, skill: SkillUnderTest) -> EvalCase | None:
    if not isinstance(given, dict) or not isinstance(given.get("expectations"), list):
        return None
    texts = (text for text in given["expectations"] if isinstance(text, str) and text.strip())
    expectations = tuple(text.encode(errors="replace").decode().strip() for text in texts)
    prompt, case_type = text_of(given, "prompt"), text_of(given, "case_type")
    if not prompt or not expectations:
        return None
    return blank(skill).case._replace(
        id=slug(text_of(given, "id") or prompt),
        prompt=prompt,
        expected_output=text_of(given, "expected_output"),
        expectations=expectations[:MOST],
        case_type=case_type if case_type in _CASE_TYPES else "control",
    )
