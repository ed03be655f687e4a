"""The structural check. It is advice, and never decides a run."""

from speclint.evals.subject import SkillUnderTest
from speclint.model.eval_runs import EvalIssue, Structure
from speclint.model.evals import MINIMUM_EVAL_CASES

ALWAYS_ON_LINES = 300
STANDALONE_LINES = 500
SECTION_LINES = 30


def check_structure(skill: SkillUnderTest) -> Structure:
    issues: list[EvalIssue] = []
    body, evals = _body(skill, issues), _evals(skill, issues)
    return Structure(body, evals, issues)


def _body(skill: SkillUnderTest, issues: list[EvalIssue]) -> str:
    lines = skill.facts.body_lines
    limit = ALWAYS_ON_LINES if skill.facts.always_on else STANDALONE_LINES
    threshold = f"threshold: {limit} — {'always-on' if skill.facts.always_on else 'standalone'}"
    if lines <= limit:
        return f"pass — body within threshold ({lines} lines; {threshold})"
    long = [
        f"{title} ({size} lines)" for title, size in skill.facts.sections if size > SECTION_LINES
    ]
    title, details = "over threshold", f"body {lines} lines ({threshold})"
    if len(long) >= 2:
        title = "candidate for ref/split"
        details += f"; sections {', '.join(long)} exceed {SECTION_LINES}-line threshold"
    issues.append(
        EvalIssue(title, details, "Every line takes context each time that the skill loads")
    )
    return f"{title} — {details}"


def _evals(skill: SkillUnderTest, issues: list[EvalIssue]) -> str:
    files = skill.eval_files
    count = sum(len(file.cases) for file in files if not file.fatal_fault)
    if count >= MINIMUM_EVAL_CASES:
        return f"pass — {count} eval cases"
    if files:
        title, details = "too few evals", f"{count} case(s); minimum is {MINIMUM_EVAL_CASES}"
    else:
        title = "missing evals"
        details = f"{skill.inside('evals/evals.json')} not found; scenarios are drafted instead"
        details += ", and --init writes a starter suite"
    issues.append(EvalIssue(title, details, "A change can break the skill unnoticed"))
    return f"{title} — {details}"
