"""Would an agent load the skill for this request?"""

from speclint.evals import prompts, proxy
from speclint.evals.checks import one_line
from speclint.evals.json_request import TEXT, ask, text_of
from speclint.evals.results import Attempt, Graded
from speclint.evals.subject import Subject
from speclint.judge.client import CallError, Client
from speclint.model.evals import EvalCase

_FIELDS = {
    "reason": TEXT,
    "verdict": {"type": "boolean"},
    "confidence": {"type": "string", "enum": ["high", "medium", "low"]},
}


def check_activation(subject: Subject, case: EvalCase, client: Client | None) -> Attempt:
    """By the keyword proxy if there is no client."""
    if client:
        fires, reason = _by_model(subject, case.prompt, client)
    else:
        fires, reason = proxy.guess(proxy.keywords_of(subject.text), case.prompt)
    holds = fires == case.should_activate
    evidence = f"{'activated' if fires else 'did not activate'}: {reason}"
    expectation = "activates" if case.should_activate else "does not activate"
    graded = Graded(expectation, "pass" if holds else "fail", evidence, coded=True)
    return Attempt("pass" if holds else "fail", evidence, graded=[graded], activated=fires)


def _by_model(subject: Subject, request: str, client: Client) -> tuple[bool, str]:
    listing = f"name: {subject.name}\ndescription: {subject.description}"
    listing += f"\npaths: {', '.join(subject.paths)}" if subject.paths else ""
    prompt = f"{prompts.tagged('listing', listing)}\n{prompts.tagged('message', request)}"
    answer = ask(client, prompts.ACTIVATION, prompt, _FIELDS, max_tokens=2048)
    if not isinstance(answer.get("verdict"), bool):
        raise CallError("the model's reply has no verdict")
    confidence = text_of(answer, "confidence") or "unknown"
    return answer["verdict"], one_line(f"{text_of(answer, 'reason')} ({confidence} confidence)")
