"""An unsure verdict, as a question that stands by itself.

A question's key is a stored format. It is made only of what the answer depends on, so that moved
code, comments, layout and reworded prompts leave paid answers valid.
"""

import re
from collections.abc import Iterable, Sequence
from hashlib import sha256
from itertools import islice

from speclint.engine.span_index import SpanIndex
from speclint.engine.suppressions import Suppressions
from speclint.judge.production import methods_under_test
from speclint.judge.secret_flow import secrets_of
from speclint.judge.slices import (
    code_of,
    definitions_behind,
    excerpts_of,
    in_full,
    slice_of,
    without_comments,
    written_parts,
)
from speclint.languages.registry import language_of
from speclint.model.document import Document
from speclint.model.results import Excerpt, Question
from speclint.model.rule import Criteria, Rule
from speclint.model.source import Location, Span
from speclint.model.tests import Test, TestFile
from speclint.model.verdicts import Related, Unsure

_RUN_IN_ORDER = ("before", "after", "around")
_MOST_OTHER_CALLERS = 3


def question_to_look_up(
    rule: Rule, unsure: Unsure, document: Document, tests: Sequence[Test]
) -> Question:
    """The question, with all that it takes to find its stored answer and place the evidence."""
    if shared := _shared_code(unsure, tests):
        return _about_shared_code(rule, unsure, tests, shared)
    cited = _cited(unsure)
    if tests:
        shown, hashed = slice_of(tests[0]), _identity(tests[0])
    elif isinstance(document, TestFile) and unsure.evidence:
        groups = (group for group in document.groups if group.span.contains(unsure.fault.span))
        shown = [Related(in_full(group.header), "context") for group in groups]
        hashed = [part.span for part in shown]
    else:
        shown, hashed = [Related(document.source.whole(), "file")], [document.source.whole()]
    key = _key(rule, unsure.subject, hashed, cited)
    about = tests[0].name if tests else document.path
    return _question(key, rule, unsure, document, about, shown, cited)


def question_to_send(
    rule: Rule, unsure: Unsure, document: Document, tests: Sequence[Test]
) -> Question:
    """The same question, with the production code under test and the secrets to mask."""
    question = question_to_look_up(rule, unsure, document, tests)
    if not isinstance(document, TestFile):
        return question
    evidence = question.evidence
    if tests and (not question.older_keys or tests[0].span.contains(unsure.fault.span)):
        cited = {(part.path, part.line) for part in evidence}
        methods = map(excerpt, methods_under_test(tests[0]))
        evidence += tuple(part for part in methods if (part.path, part.line) not in cited)
    secrets = secrets_of(document, tests[0] if tests else None)
    texts = [part.text for part in (*question.excerpts, *evidence)]
    text = "\n".join([question.about, question.text, *texts])
    test_code = {document.path, *(frame.source.path for test in tests for frame in test.reaches)}
    return question._replace(
        evidence=evidence,
        secrets=tuple(secret for secret in secrets if secret in text),
        has_production_code=any(part.path not in test_code for part in evidence),
    )


def _shared_code(unsure: Unsure, tests: Sequence[Test]) -> list[Span]:
    """The hook, helper or shared test that is in question, and the helpers that it calls.

    It is empty if the question is about one test's own code.
    """
    fault = unsure.fault.span
    cited = [fault, *(part.span for part in unsure.evidence if len(tests) == 1)]
    own = (in_full(test.span) for test in tests if not test.included_at)
    if not tests or any(code.contains(span) for code in own for span in cited):
        return []
    test = tests[0]
    holders = [test.span, *(frame.span for frame in test.reaches)]
    holder = next((span for span in holders if in_full(span).contains(fault)), fault)
    helpers = (frame for frame in test.trace.frames if frame.kind == "helper")
    called = {frame.span for frame in helpers if holder in [up.span for up in frame.chain()[1:]]}
    return [in_full(holder), *sorted(map(in_full, called), key=_words)]


def _about_shared_code(
    rule: Rule, unsure: Unsure, tests: Sequence[Test], shared: Sequence[Span]
) -> Question:
    """One question for all the tests that run the code. A few of them are shown as examples."""
    test, cited = tests[0], _cited(unsure)
    older_keys = tuple(_key(rule, unsure.subject, _identity(each), cited) for each in tests)
    # Where each test reaches the code is a note for that test, and no part of the question.
    own = [part.span for part in written_parts(test)]
    notes = [part for part in unsure.fault.related if not any(s.contains(part.span) for s in own)]
    cited = _cited(unsure._replace(fault=unsure.fault._replace(related=notes)))
    key = _key(rule, f"{unsure.subject}\0{unsure.question}", list(shared), cited)
    memo_key = key, unsure.fault.span
    if memo_key not in test.file.memo:
        code, shown = shared[0], slice_of(test)
        callers = (other for other in test.file.tests if _calls(other, code) and other is not test)
        shown += [Related(in_full(c.span), "test") for c in islice(callers, _MOST_OTHER_CALLERS)]
        shown += [Related(span, "context") for span in shared]
        about = f"shared code at {code.path}:{code.line}"
        test.file.memo[memo_key] = _question(key, rule, unsure, test.file, about, shown, cited)
    question: Question = test.file.memo[memo_key]
    return question._replace(older_keys=older_keys)


def _calls(test: Test, helper: Span) -> bool:
    """Whether the test's body runs it, and so may give it other values than the next test does."""
    frames = test.trace.frames if test.state == "runs" else ()
    return any(
        f.kind == "helper" and f.root.kind == "body" and helper.contains(f.span) for f in frames
    )


def _cited(unsure: Unsure) -> list[Related]:
    fault = unsure.fault
    parts = [*unsure.evidence, Related(fault.span, fault.label or "in question"), *fault.related]
    return [Related(in_full(span), role) for span, role in parts]


def _key(rule: Rule, subject: str, hashed: list[Span], cited: Sequence[Related]) -> str:
    # In any order, as a later version of the rule may list them in another.
    beyond = sorted((part.span for part in _beyond(hashed, cited)), key=_words)
    return question_key(rule.slug, _criteria(rule).version, subject, hashed + beyond)


def _criteria(rule: Rule) -> Criteria:
    if rule.criteria is None:
        raise ValueError("a rule that yields Unsure must declare `criteria`")
    return rule.criteria


def _question(
    key: str,
    rule: Rule,
    unsure: Unsure,
    document: Document,
    about: str,
    shown: Sequence[Related],
    cited: Sequence[Related],
) -> Question:
    evidence = _beyond([part.span for part in shown], cited)
    kind = unsure.fault.kind or rule.slug
    is_reading = any(each.name == kind and each.verdict == "reading" for each in rule.kinds)
    return Question(
        key=key,
        rule=rule.slug,
        criteria=_criteria(rule).text,
        text=unsure.question,
        about=about,
        excerpts=excerpts_of(shown),
        evidence=tuple(dict.fromkeys(map(excerpt, evidence))),
        ignores=_ignores(rule.slug, document, [*shown, *evidence]),
        kind=kind,
        pack=document.path if is_reading else "",
    )


def question_key(slug: str, version: int, subject: str, spans: Iterable[Span]) -> str:
    parts = [[slug, str(version), subject], *map(_words, spans)]
    text = "\1".join("\0".join(words) for words in parts)
    return sha256(text.encode(errors="replace")).hexdigest()[:32]


def excerpt(part: Related) -> Excerpt:
    """A span's whole lines. Comments are left out, unless the span is one."""
    span = part.span
    source, is_comment = span.source, _is_comment(span)
    if language_of(span.path) and not (source.tokenizer or is_comment):
        source = without_comments(source)
    lines = source.line_span(span.line, span.end_line)
    text = lines.text if is_comment else code_of(lines)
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
        holders = [*(() if _is_comment(span) else known), *(earlier.span for earlier in added)]
        if not any(holder.contains(span) for holder in holders):
            added.append(part)
    return added


def _is_comment(span: Span) -> bool:
    language = language_of(span.path)
    return bool(language and language.is_comment(span))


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
    spans = [span for span, _ in parts if b"speclint" in span.source.data]
    if not spans:
        return ()
    suppressions = Suppressions(SpanIndex(document))
    return tuple(
        comment.span.location
        for span in spans
        for comment in suppressions.of(span.source)
        if slug in comment.slugs and span.line <= comment.span.line <= span.end_line
    )
