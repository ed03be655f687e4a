"""Asks the rules that watch suppression comments about each comment of a file."""

from collections.abc import Iterator, Sequence

from speclint.config.catalog import Catalog
from speclint.engine.findings import FindingBuilder
from speclint.engine.rule_runner import blamed_on, overrides
from speclint.model.document import Suppression
from speclint.model.errors import did_you_mean
from speclint.model.results import Finding, UnusedIf
from speclint.model.rule import Rule
from speclint.model.verdicts import Fail


def faults_in(
    comment: Suppression, rules: Sequence[Rule], builder: FindingBuilder
) -> Iterator[Finding]:
    """What is wrong with a comment as it is written."""
    for rule in rules:
        with blamed_on(rule):
            verdicts = list(rule.check_suppression(comment))
        for fail in (verdict for verdict in verdicts if isinstance(verdict, Fail)):
            yield from builder.findings(rule, fail)


def faults_if_unused(
    comment: Suppression, rules: Sequence[Rule], builder: FindingBuilder, catalog: Catalog
) -> Iterator[UnusedIf]:
    """What to report for each of a comment's slugs, should it turn out to hide nothing."""
    watchers = [rule for rule in rules if overrides(rule, "check_unused_suppression")]
    ran = {rule.slug for rule in rules if rule not in watchers}
    for slug in comment.slugs:
        # A plugin that was not loaded may well have a rule of that name.
        is_unknown = slug not in catalog.packs and catalog.is_whole
        is_decidable = slug in ran and builder.suppressions.is_decidable(comment)
        for rule in watchers if is_unknown or is_decidable else ():
            with blamed_on(rule):
                verdicts = list(rule.check_unused_suppression(comment, slug))
            for fail in (verdict for verdict in verdicts if isinstance(verdict, Fail)):
                fault = _misspelt(fail, slug, catalog) if is_unknown else fail
                for finding in builder.findings(rule, fault):
                    yield UnusedIf(comment.span.location, slug, finding)


def _misspelt(fail: Fail, slug: str, catalog: Catalog) -> Fail:
    """It has no fix: removing the comment would lose a suppression that was meant."""
    if slug in catalog.selectors():
        message = f"A suppression takes slugs, so `{slug}` hides nothing"
        return fail._replace(message=message, help="Name each rule by its slug", fix=None)
    hint = did_you_mean(slug, catalog.packs, cutoff=0).removesuffix(".")
    return fail._replace(
        message=f"No rule is called `{slug}`, so this suppression hides nothing.{hint}",
        help="Correct the slug; `speclint rule` lists them all",
        fix=None,
    )
