"""An unsure verdict, as a question that stands by itself.

A question's key is a stored format. It is made only of what the answer depends on, so that moved
code, comments, layout and reworded prompts leave paid answers valid.
"""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256

from speclint.engine.slices import (
    code_of,
    definitions_behind,
    excerpts_of,
    in_full,
    slice_of,
    written_parts,
)
from speclint.engine.span_index import Layout
from speclint.engine.suppressions import Suppressions
from speclint.model.document import Document
from speclint.model.results import Excerpt, Question
from speclint.model.rule import Rule
from speclint.model.source import Location, Span
from speclint.model.tests import Test, TestFile
from speclint.model.verdicts import Related, Unsure

_RUN_IN_ORDER = ("before", "after", "around")


def build_question(rule: Rule, unsure: Unsure, document: Document, test: Test | None) -> Question:
    if rule.criteria is None:
        raise ValueError("a rule that yields Unsure must declare `criteria`")
    if test is not None:
        shown, hashed = slice_of(test), _identity(test)
    elif isinstance(document, TestFile) and unsure.evidence:
        at = unsure.fault.span
        shown = [
            Related(in_full(one.header), "context")
            for one in document.groups
            if one.span.contains(at)
        ]
        hashed = [part.span for part in shown]
    else:
        shown, hashed = [Related(document.source.whole(), "file")], [document.source.whole()]
    fault = unsure.fault
    cited = [*unsure.evidence, Related(fault.span, fault.label or "in question"), *fault.related]
    cited = [Related(in_full(span), role) for span, role in cited]
    evidence = _beyond([part.span for part in shown], cited)
    # In any order, as a later version of the rule may list them in another.
    hashed += sorted((part.span for part in _beyond(hashed, cited)), key=_words)
    return Question(
        key=question_key(rule.slug, rule.criteria.version, unsure.subject, hashed),
        rule=rule.slug,
        criteria=rule.criteria.text,
        text=unsure.question,
        about=test.name if test else document.path,
        excerpts=excerpts_of(shown),
        evidence=tuple(dict.fromkeys(map(excerpt, evidence))),
        ignores=_ignores(rule.slug, document, [*shown, *evidence]),
    )


def question_key(slug: str, version: int, subject: str, spans: Iterable[Span]) -> str:
    parts = [[slug, str(version), subject], *map(_words, spans)]
    text = "\1".join("\0".join(words) for words in parts)
    return sha256(text.encode(errors="replace")).hexdigest()[:32]


def excerpt(part: Related) -> Excerpt:
    """A span's whole lines. Comments are left out, unless the span is one."""
    span = part.span
    lines = span.source.line_span(span.line, span.end_line)
    text = lines.text if _is_comment(span) else code_of(lines)
    return Excerpt(span.path, span.line, text, part.message)


def _identity(test: Test) -> list[Span]:
    """The test and all it reaches. Where a `let` or a helper is defined makes no difference."""
    parts = written_parts(test)
    reached = [(frame.kind in _RUN_IN_ORDER, in_full(frame.span)) for frame in test.reaches]
    hooks = [span for is_hook, span in reached if is_hook]
    others = [span for is_hook, span in reached if not is_hook]
    written = [span for span, role in parts if role != "parameters"]
    others += definitions_behind(written + hooks + others)
    return [part.span for part in parts] + hooks + sorted(others, key=_words)


def _beyond(known: Sequence[Span], parts: Iterable[Related]) -> list[Related]:
    """The parts that add something to the known spans, and to each other."""
    added: list[Related] = []
    for part in parts:
        span = part.span
        holders = [*(() if _is_comment(span) else known), *(one.span for one in added)]
        if not any(holder.contains(span) for holder in holders):
            added.append(part)
    return added


def _is_comment(span: Span) -> bool:
    return span.source.data.startswith((b"#", b"=begin"), span.start_byte) and not span.tokens


def _words(span: Span) -> list[str]:
    if span.source.tokenizer is None:
        return code_of(span).split()
    if _is_comment(span):
        return span.text.split()
    return [_dedented(token) if "\n" in token else token for token in span.tokens]


def _dedented(token: str) -> str:
    """A heredoc or a docstring moves with the code around it."""
    margin = min(map(len, re.findall(r"\n([ \t]*+)(?!\n)", token)), default=0)
    return re.sub(rf"\n(?:[ \t]+(?=\n)|[ \t]{{{margin}}})", "\n", token)


def _ignores(slug: str, document: Document, parts: Sequence[Related]) -> tuple[Location, ...]:
    """The judge's evidence moves a finding, perhaps to a line where a comment suppresses it."""
    suppressions = Suppressions(Layout(document))
    return tuple(
        one.span.location
        for span, _ in parts
        for one in suppressions.of(span.source)
        if slug in one.slugs and span.line <= one.span.line <= span.end_line
    )
