"""The checks that an answer must pass, whoever gave it."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from speclint.judge.backends.base import NOT_JSON, Reply
from speclint.judge.evidence import places
from speclint.judge.prompt import masker_for
from speclint.judge.verdict_file import CANNOT_TELL, Answer, Failure, Item
from speclint.model.results import Question

_LONGEST_REASON = 600
_LONGEST_QUOTE = 4000
_STOPS = {
    "max_tokens": "the judge's reply was cut off",
    "model_context_window_exceeded": "the question is too large for the model",
    "schema_enforcement_failed": "the judge's reply is malformed: it missed the schema",
}


class InvalidAnswerError(ValueError):
    """The message says what is wrong with it."""


def answers_in(reply: Reply, questions: Sequence[Question], by: str) -> list[Answer | Failure]:
    """One result for each question. A bad answer does not spoil the others in its reply."""
    if reply.stop_reason == "refusal":
        return [Failure("declined", "the judge refused to answer", reply.text)] * len(questions)
    if reply.stop_reason != "end_turn":
        odd = f"the judge's reply is malformed: its stop reason is {reply.stop_reason}"
        return [Failure("malformed", _STOPS.get(reply.stop_reason, odd), reply.text)] * len(
            questions
        )
    listed = (reply.json() or {}).get("answers")
    if not isinstance(listed, list):
        return [Failure("malformed", NOT_JSON, reply.text)] * len(questions)
    given = [answer for answer in listed if isinstance(answer, dict)]
    if len(questions) == len(given) == 1 and not re.fullmatch(r"q\d+", str(given[0].get("id"))):
        given[0]["id"] = "q1"  # small models make up an id, and it can mean only one question
    results: list[Answer | Failure] = []
    for number, question in enumerate(questions, 1):
        mine = [answer for answer in given if answer.get("id") == f"q{number}"]
        try:
            if not mine or any(other.get("verdict") != mine[0].get("verdict") for other in mine):
                raise InvalidAnswerError("it has two verdicts" if mine else "it is missing")
            results.append(checked(question, mine[0], by))
        except InvalidAnswerError as error:
            reason = f"the judge's answer was rejected: {error}"
            results.append(Failure("malformed", reason, reply.text))
    return results


def checked(question: Question, fields: Mapping[str, Any], by: str) -> Answer:
    """Raises InvalidAnswerError."""
    verdict = _text(fields, "verdict").lower()
    if verdict in ("cannot_tell", "cannot-tell"):
        verdict = CANNOT_TELL
    if verdict not in (*question.choices, CANNOT_TELL):
        choices = ", ".join((*question.choices, CANNOT_TELL))
        raise InvalidAnswerError(f"its verdict must be one of {choices}")
    items = _items(question, fields.get("findings") or [], verdict) if question.kinds else ()
    reason = _reason(question, fields, needed=not items)
    quote = ""
    if not items and verdict not in ("pass", CANNOT_TELL):
        quote = _quote(question, fields)
    elif not items and verdict == "pass" and _text(fields, "evidence"):
        # A pass needs no evidence, but one that rests on an invented line is not to be trusted.
        quote = _quote(question, fields)
    return Answer(question.key, question.rule, verdict, reason, quote, by, items)


def _items(question: Question, given: Any, verdict: str) -> tuple[Item, ...]:
    if not isinstance(given, list) or not all(isinstance(item, dict) for item in given):
        raise InvalidAnswerError("`findings` must be a list of objects")
    if bool(given) != (verdict == "fail"):
        raise InvalidAnswerError("a fail, and only a fail, must list findings")
    if any(_text(item, "kind") not in question.kinds for item in given):
        raise InvalidAnswerError(f"a finding's kind must be one of {', '.join(question.kinds)}")
    items = (
        Item(item["kind"].strip(), _reason(question, item), _quote(question, item))
        for item in given
    )
    return tuple(dict.fromkeys(items))


def _reason(question: Question, fields: Mapping[str, Any], needed: bool = True) -> str:
    reason = " ".join(masker_for([question])(_text(fields, "reason")).split())
    if needed and not reason:
        raise InvalidAnswerError("it gives no reason")
    return reason if len(reason) <= _LONGEST_REASON else reason[: _LONGEST_REASON - 1] + "…"


def _quote(question: Question, fields: Mapping[str, Any]) -> str:
    given = _text(fields, "evidence")
    if not given:
        raise InvalidAnswerError("it quotes no evidence")
    if len(given) > _LONGEST_QUOTE:
        raise InvalidAnswerError(f"its evidence is over {_LONGEST_QUOTE} characters long")
    for quote in dict.fromkeys((given, _unescaped(given))):
        if any(places(question, quote)):
            return masker_for([question])(quote)
    raise InvalidAnswerError("its evidence is not in the excerpts")


def _unescaped(quote: str) -> str:
    """The quote without the escapes that the prompt put in."""
    return quote.replace("&lt;", "<").replace("\\u0040", "@").replace("\\u0024", "$")


def _text(fields: Mapping[str, Any], name: str) -> str:
    value = fields.get(name)
    if value is not None and not isinstance(value, str):
        raise InvalidAnswerError(f"`{name}` must be a string")
    return (value or "").strip().encode(errors="replace").decode()
