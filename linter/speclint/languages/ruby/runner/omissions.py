"""What Minitest and RSpec pass over without saying so."""

import re
from collections.abc import Iterator, Sequence

from speclint.fs.view import View
from speclint.languages.mentions import is_mentioned, is_named_like_a_hook, is_switched_off
from speclint.languages.ruby.runner.outline import Code, DeclaredExample, Inclusion, Outline
from speclint.languages.ruby.syntax import nodes
from speclint.model.tests import Omission, Test

_CHECK = re.compile(r"(?m)^\s*(?:assert\w*|refute\w*|expect)[ (]|\.(?:must|wont)_")
_CALLS_BY_NAME = re.compile(rb'send[ (]:?"[^"]*#\{|instance_methods')
_BUILDS_A_TITLE = re.compile(rb"""(?:behaves?_like|include_examples)[ (](?:[^"':]|"[^"]*#\{)""")
_VISIBILITIES = {"self.private": True, "self.protected": True, "self.public": False}
_XUNIT_HOOKS = re.compile(r"(before_|after_)?(setup|teardown)")


def demote_private_tests(owner: Outline) -> None:
    """Makes helpers of a class's `test_` methods that are not public, as Minitest skips them."""
    in_section, named = False, set()
    for item in owner.items:
        if isinstance(item, Inclusion) and item.name in _VISIBILITIES:
            if not item.arguments:
                in_section = _VISIBILITIES[item.name]
            elif _VISIBILITIES[item.name]:  # `private :test_a`, or `private def test_a`
                names = (node.child_by_field_name("name") or node for node in item.arguments)
                named |= {nodes.plain_text(owner.file.parsed, name) for name in names}
        elif in_section and isinstance(item, DeclaredExample | Code):
            code = item.body if isinstance(item, DeclaredExample) else item
            named |= {code.name} if _is_method(code) else set()
    for index, item in enumerate(owner.items):
        method = item.body if isinstance(item, DeclaredExample) else item
        if isinstance(method, Code) and method.name in named and _is_method(method):
            method.kind, method.is_private = "helper", True
            owner.items[index] = method


def omissions_in(outline: Outline, view: View, folder: str, minitest: bool) -> Iterator[Omission]:
    """Yields the methods, hooks and classes that hold checks and that nothing runs."""
    source = outline.file.source
    has_tests = any(isinstance(item, DeclaredExample) for item in outline.items)

    def is_unused(name: str, own: int = 0) -> bool:
        others = view.walk(folder, ".rb")
        return not (
            _CALLS_BY_NAME.search(source.data) or is_mentioned(name, source, view, others, own)
        )

    def is_run_by_test_unit(name: str) -> bool:
        """test-unit needs no underscore after `test`, and has one more hook."""
        texts = map(view.data, view.walk(folder, ".rb"))
        return name.startswith(("test", "cleanup")) and any(b"Test::Unit" in text for text in texts)

    is_test_class = minitest and outline.kind == "class" and has_tests
    for item in outline.items:
        if isinstance(item, Outline) and item.kind == "shared":
            if (
                _holds_examples(item)
                and not _BUILDS_A_TITLE.search(source.data)
                and is_unused(item.title, 1)
            ):
                yield Omission("unincluded", item.header, "no group includes them")
        elif isinstance(item, Outline):
            yield from omissions_in(item, view, folder, minitest)
        elif isinstance(item, Code) and item.node is not None:
            why = _why_never_run(item, outline, is_test_class)
            if why and is_test_class and not item.is_private and is_run_by_test_unit(item.name):
                continue
            is_method = item.kind == "helper"
            if why and _CHECK.search(item.span.text) and (not is_method or is_unused(item.name)):
                is_hook = not is_method or is_named_like_a_hook(item.name)
                yield Omission("hook" if is_hook else "unprefixed", item.span.first_line(), why)


def mark_shadowed(tests: Sequence[Test], owners: Sequence[str]) -> None:
    """Marks each test method that a later one of the same name, in the same class, replaces."""
    latest: dict[tuple[object, str, str], Test] = {}
    for test, owner in zip(tests[::-1], owners[::-1], strict=True):
        if test.is_method and not test.included_at:
            is_conditional = test.group is not None and any(
                group.kind == "wrapper" for group in test.group.chain()
            )
            later = latest.setdefault((is_conditional and test.group, owner, test.title), test)
            if later is not test:
                is_copy = test.span.tokens == later.span.tokens
                why = "a later test of the same name replaces it"
                test.never_runs = Omission("copied" if is_copy else "shadowed", later.header, why)


def _why_never_run(code: Code, owner: Outline, is_test_class: bool) -> str:
    """Returns why the runner does not call a method or a hook, if it looks meant to."""
    if code.kind in ("before", "after"):
        is_bare = all(isinstance(item, Code) for item in owner.items) and not owner.opaque
        return "its group has no example" if owner.kind == "group" and is_bare else ""
    name = code.name
    if code.kind != "helper" or code.parts[0] is not None or not _is_method(code):
        return ""
    if name.startswith("test_") and code.is_private:
        return "Minitest runs only public methods"
    if name.startswith("test_") and owner.kind in ("file", "group"):
        return "it is in no test class, and nothing calls it"
    is_helper = code.is_private or is_switched_off(name) or name.startswith(("assert", "refute"))
    if not is_test_class or is_helper or _XUNIT_HOOKS.fullmatch(name) or "super" in code.span.text:
        return ""
    if is_named_like_a_hook(name):
        return f"the runner does not call `{name}`"
    return "its name does not start with `test_`, and nothing calls it"


def _holds_examples(shared: Outline) -> bool:
    """Returns whether a shared group has examples, and no metadata that could include it."""
    is_named = (
        not shared.metadata and not shared.title.startswith("self.") and "#{" not in shared.title
    )
    return is_named and any(isinstance(item, DeclaredExample | Outline) for item in shared.items)


def _is_method(code: Code) -> bool:
    return code.node is not None and code.node.type == "method"
