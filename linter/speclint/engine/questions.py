"""An unsure verdict, as a question that stands by itself."""

from collections.abc import Iterable
from hashlib import sha256

from speclint.model.document import Document
from speclint.model.results import Excerpt, Question
from speclint.model.rule import Rule
from speclint.model.source import Span
from speclint.model.tests import Test
from speclint.model.verdicts import Related, Unsure


def build_question(rule: Rule, unsure: Unsure, document: Document, test: Test | None) -> Question:
    if rule.criteria is None:
        raise ValueError("a rule that yields Unsure must declare `criteria`")
    parts = _slice(test) if test else [Related(document.source.whole(), "file")]
    spans = [part.span for part in (*parts, *unsure.evidence)]
    return Question(
        key=question_key(rule.slug, rule.criteria.version, unsure.subject, spans),
        rule=rule.slug,
        criteria=rule.criteria.text,
        text=unsure.question,
        about=test.name if test else document.path,
        excerpts=tuple(map(excerpt, parts)),
        evidence=tuple(map(excerpt, unsure.evidence)),
    )


def question_key(slug: str, version: int, subject: str, spans: Iterable[Span]) -> str:
    words = [slug, str(version), subject, *(token for span in spans for token in span.tokens)]
    return sha256("\0".join(words).encode()).hexdigest()[:32]


def excerpt(part: Related) -> Excerpt:
    span = part.span
    lines = span.source.line_span(span.line, span.end_line)
    return Excerpt(span.path, span.line, lines.text, part.message)


def _slice(test: Test) -> list[Related]:
    parts = [Related(group.header, "group") for group in test.groups]
    parts += [Related(frame.span, f"{frame.kind} {frame.name}".strip()) for frame in test.reaches]
    return [*parts, Related(test.span, "test")]
