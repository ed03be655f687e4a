"""Would an agent load the skill for this request, and not a sibling or none?"""

from speclint.evals import keywords, prompts
from speclint.evals.masks import Masks
from speclint.evals.subject import Listing, SkillUnderTest
from speclint.judge.client import CallError, Client
from speclint.judge.prompt import closed_object
from speclint.model.eval_runs import HOSTS, Attempt, GradedCheck
from speclint.model.evals import EvalCase
from speclint.reports.text import one_line

_NONE = "(none)"
_LISTED_CHARACTERS = 1536  # where Claude Code cuts a description


def foregone(skill: SkillUnderTest, case: EvalCase, executor: str) -> Attempt | None:
    """The result, if the skill's own files settle it."""
    facts = skill.facts
    named = [executor] if executor in HOSTS else [host for host in facts.hosts if host in HOSTS]
    hosts = named or HOSTS
    if all(host in facts.load_faults for host in hosts):
        # Staying quiet proves nothing of a skill that is never listed.
        evidence = f"no host would load the skill: {facts.load_faults[hosts[0]]}"
        return Attempt("fail", evidence, "not-loaded", activated=False)
    if skill.arguments_in(case.prompt) is not None:
        return decided(case, facts.user_invocable, "the user calls it by name")
    reasons = [facts.load_faults.get(host) or facts.opt_outs.get(host) for host in hosts]
    # With no host named, an opt-out is taken to be written for the host that is in use.
    opt_outs = [reason for reason in reasons if all(reasons)] if named else facts.opt_outs.values()
    return next((decided(case, False, reason) for reason in opt_outs if reason), None)


def predicted(skill: SkillUnderTest, case: EvalCase, client: Client | None) -> Attempt:
    """By a model, or by the keyword proxy if there is no client."""
    if client is None:
        return decided(
            case, *keywords.guess(skill.facts.listing, skill.facts.siblings, case.prompt)
        )
    # In the order of their names, so that the model cannot tell which one is under test.
    listings = sorted([skill.facts.listing, *skill.facts.siblings], key=lambda entry: entry.name)
    parts = [prompts.tagged("listing", _shown(listing)) for listing in listings]
    prompt = Masks().hide("\n".join([*parts, prompts.tagged("message", case.prompt)]))
    choices = [*dict.fromkeys(listing.name for listing in listings), _NONE]
    fields = {
        "reason": prompts.TEXT,
        "skill": {"type": "string", "enum": choices},
        "confidence": {"type": "string", "enum": ["high", "medium", "low"]},
    }
    answer = client.ask_json(prompts.ACTIVATION, prompt, closed_object(fields), 300)
    picked, confidence = answer.get("skill"), prompts.text_of(answer, "confidence") or "unknown"
    if picked not in choices:
        raise CallError("the model's reply names no listed skill")
    rival = "" if picked in (skill.name, _NONE) else f"`{picked}` was picked. "
    reason = one_line(f"{rival}{prompts.text_of(answer, 'reason')} ({confidence} confidence)")
    return decided(case, picked == skill.name, reason)


def decided(case: EvalCase, fires: bool, reason: str) -> Attempt:
    holds = fires == case.should_activate
    evidence = f"{'activated' if fires else 'did not activate'}: {reason}"
    expectation = "activates" if case.should_activate else "does not activate"
    graded = GradedCheck(expectation, "pass" if holds else "fail", evidence, coded=True)
    return Attempt("pass" if holds else "fail", evidence, graded=[graded], activated=fires)


def _shown(listing: Listing) -> str:
    text = f"name: {listing.name}\ndescription: {listing.description[:_LISTED_CHARACTERS]}"
    return text + (f"\npaths: {', '.join(listing.paths)}" if listing.paths else "")
