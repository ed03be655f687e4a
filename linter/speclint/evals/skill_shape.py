"""The structural check. It is advice, and never decides a run."""

from speclint.evals.results import Issue, Structure
from speclint.evals.subject import Subject
from speclint.model.evals import MINIMUM_EVAL_CASES

ALWAYS_ON_LINES = 300
STANDALONE_LINES = 500
SECTION_LINES = 30


def check_structure(subject: Subject) -> Structure:
    issues: list[Issue] = []
    body, evals = _body(subject, issues), _evals(subject, issues)
    return Structure(body, evals, issues)


def _body(subject: Subject, issues: list[Issue]) -> str:
    lines = subject.body_lines
    limit = ALWAYS_ON_LINES if subject.always_on else STANDALONE_LINES
    threshold = f"threshold: {limit} — {'always-on' if subject.always_on else 'standalone'}"
    if lines <= limit:
        return f"pass — body within threshold ({lines} lines; {threshold})"
    long = [f"{title} ({size} lines)" for title, size in subject.sections if size > SECTION_LINES]
    title, details = "over threshold", f"body {lines} lines ({threshold})"
    if len(long) >= 2:
        title = "candidate for ref/split"
        details += f"; sections {', '.join(long)} exceed {SECTION_LINES}-line threshold"
    issues.append(Issue(title, details, "Every line takes context each time that the skill loads"))
    return f"{title} — {details}"


def _evals(subject: Subject, issues: list[Issue]) -> str:
    files = subject.eval_files
    count = sum(len(file.cases) for file in files if not file.fatal_fault)
    if count >= MINIMUM_EVAL_CASES:
        return f"pass — {count} eval cases"
    if files:
        title, details = "too few evals", f"{count} case(s); minimum is {MINIMUM_EVAL_CASES}"
    else:
        title = "missing evals"
        details = f"{subject.inside('evals/evals.json')} not found; scenarios are drafted instead"
    issues.append(Issue(title, details, "A change can break the skill unnoticed"))
    return f"{title} — {details}"
