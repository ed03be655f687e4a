"""Test files that no reader knows, sent whole to the judge."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from speclint.commands.audit.suite import short_hash
from speclint.commands.judge.judging import answer
from speclint.config.selection import ignored_in
from speclint.engine.run import Run
from speclint.judge.budget import tokens_in
from speclint.judge.evidence import places
from speclint.judge.options import JudgeOptions
from speclint.judge.slices import without_comments
from speclint.judge.verdict_file import Answer
from speclint.model.audit import MOST_TESTS, ForeignFile, WholeFiles
from speclint.model.results import Excerpt, Finding, Note, Problem, Question, TestRef
from speclint.model.source import Source
from speclint.reports.manual import manual

SHARE_OF_WINDOW = 0.6
_CRITERIA_VERSION = 1
_SUPPRESSION = re.compile(r"speclint\s*:\s*ignore(-file)?\s*\[([^\]]*)\]")
_TITLE = re.compile(r"""(["'`])(.+?)\1|\b((?i:test)\w+)""")


class Part(NamedTuple):
    """A question about a file's tests: all of them, or as many as one reply has room for."""

    question: Question
    file: ForeignFile
    lines: tuple[int, ...]
    tokens: int

    @property
    def tests(self) -> int:
        return max(len(self.lines), 3)  # even a file with none takes an answer


def parts_of(done: Run, files: Sequence[ForeignFile], smells: Sequence[str]) -> Iterator[Part]:
    pages = {slug: manual(slug, done.catalog) for slug in smells}
    criteria = "Report each test that has one of these faults, under the first that fits.\n\n"
    criteria += "\n".join(f"- {slug}: {page.description}" for slug, page in pages.items())
    for file in files:
        source = done.view.optional_source(file.path)
        if source is None:
            continue
        excerpts = (Excerpt(file.path, 1, without_comments(source).text, "test file"),)
        for start in range(0, len(file.lines) or 1, MOST_TESTS):
            lines = file.lines[start : start + MOST_TESTS]
            text = f"Which tests of this {file.language} file have which of the faults?"
            if len(lines) < len(file.lines):
                first, last = _title(source, lines[0]), _title(source, lines[-1])
                text += (
                    f" Judge only tests {start + 1} to {start + len(lines)}: `{first}` to `{last}`."
                )
            key = key_prefix(source.text) + short_hash("\0".join((*smells, str(start))), 12)
            question = Question(key, "audit", criteria, text, file.path, excerpts)
            yield Part(question._replace(kinds=tuple(smells)), file, lines, tokens_in(source.text))


def key_prefix(text: str) -> str:
    """How the keys of a file's questions start, whichever smells they ask about."""
    return short_hash("\0".join(("audit", str(_CRITERIA_VERSION), *text.split())), 20)


def packed(parts: Sequence[Part], budget: int) -> tuple[list[list[Part]], str]:
    """Batches that keep a folder together where it fits, and the budget that was tighter."""

    def fits(some: Sequence[Part]) -> bool:
        return max(_loads(some, budget)) <= 1

    batches: list[list[Part]] = [[]]
    ordered = sorted(parts, key=lambda part: part.file.path.rpartition("/"))
    for _, group in groupby(ordered, key=lambda part: part.file.path.rpartition("/")[0]):
        folder = list(group)
        if not fits([*batches[-1], *folder]):
            batches.append([])
        for part in folder:
            if not fits([*batches[-1], part]):
                batches.append([])
            batches[-1].append(part)
    tokens, tests = _loads(parts, budget)
    return [batch for batch in batches if batch], "input" if tokens >= tests else "output"


def judge_whole_files(
    done: Run, files: Sequence[ForeignFile], smells: Sequence[str], judge: JudgeOptions, window: int
) -> WholeFiles:
    budget = int(window * SHARE_OF_WINDOW)
    reasons = dict.fromkeys((file.path for file in files), "it cannot be read")
    parts = []
    for part in parts_of(done, files, smells):
        if part.tokens > budget:
            size = f"about {part.tokens:,} tokens, and a batch holds {budget:,}"
            reasons[part.file.path] = f"it is too large to send whole: {size}"
        else:
            reasons.pop(part.file.path, None)
            parts.append(part)
    by_key = {part.question.key: part for part in parts}

    def pack(questions: Sequence[Question]) -> list[list[Question]]:
        batches, _ = packed([by_key[question.key] for question in questions], budget)
        return [[part.question for part in batch] for batch in batches]

    asked = [part.question for part in parts]
    options = judge._replace(enabled=True)
    judged = answer(asked, done.root, options, done.settings.judge, noun="file", pack=pack)
    findings: list[Finding] = []
    for part in parts:
        if failure := judged.failures.get(part.question.key):
            reasons[part.file.path] = failure.reason
        else:
            findings += _findings(done, part, judged.answers[part.question.key])
    batches, bound_by = packed(parts, budget)
    return WholeFiles(
        assessed=tuple(file.path for file in files if file.path not in reasons),
        findings=tuple(findings),
        problems=tuple(Problem(*reason) for reason in sorted(reasons.items())),
        batches=len(batches),
        token_budget=budget,
        bound_by=bound_by,
        failed=judged.failed,
    )


def _loads(parts: Sequence[Part], budget: int) -> tuple[float, float]:
    tokens, tests = sum(part.tokens for part in parts), sum(part.tests for part in parts)
    return tokens / max(budget, 1), tests / MOST_TESTS


def _findings(done: Run, part: Part, given: Answer) -> Iterator[Finding]:
    path, starts = part.file.path, part.file.lines
    source = done.view.source(path)
    settings = done.project.scope_of(path).settings
    ignored = ignored_in(done.catalog, settings, path)
    for slug, reason, quote in given.findings:
        quoted = list(places(part.question, quote))
        place = next((found for found in quoted if part.lines[:1] <= (found.line,)), None)
        place = place or next(iter(quoted), source.line_span(1).location)
        if slug in ignored or slug not in part.question.kinds:
            continue
        line = starts[index - 1] if (index := bisect_right(starts, place.line)) else 0
        test = TestRef(path, line, _title(source, line)) if line else None
        identity = (slug, path, test.name if test else "", "".join(quote.split()))
        yield Finding(
            rule=slug,
            severity=settings.severity.get(slug) or done.catalog.load(slug).severity,
            location=place,
            message=reason,
            help=f"`speclint rule {slug}` shows this fault and a better test",
            fingerprint=short_hash("\0".join(identity), 20),
            test=test,
            related=(Note(place, f"judge ({given.by}), from the whole file"),),
            decided_by="judge",
            suppressed_by=(place,) if _is_suppressed(source, slug, (place.line, line)) else (),
        )


def _is_suppressed(source: Source, slug: str, lines: Sequence[int]) -> bool:
    return any(
        slug in match[2].replace(",", " ").split()
        and (match[1] or number in lines or (number + 1 in lines and _is_comment(text)))
        for number, text in enumerate(source.text.split("\n"), 1)
        for match in _SUPPRESSION.finditer(text)
    )


def _is_comment(line: str) -> bool:
    return line.lstrip().startswith(("//", "/*", "#", "--"))


def _title(source: Source, line: int) -> str:
    """An annotation marks the test that is named on the line below it."""
    found = _TITLE.search(source.line_span(line).text)
    return (found[2] or found[3]) if found else source.line_span(line + 1).brief()
