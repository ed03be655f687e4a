import re
from collections.abc import Iterator

from speclint import (
    Criteria,
    Fail,
    Pass,
    ProductionCode,
    Related,
    Rule,
    Sample,
    Test,
    Unsure,
    Value,
    Verdict,
    Verdicts,
)

from ._steps import code_of, plain, short_name, values_in

_SENDS = ("send", "__send__")
_PRIES = re.compile(r"(?:instance|class)_variable_[gs]et")
_MEMBER = re.compile(rb"[.\"']__?[A-Za-z]\w*(?<!_)\b")
_UNDERSCORED = re.compile(r"_{1,2}[A-Za-z]\w*(?<!_)")
_HELP = "Test it through the public interface, or move it to a class where it is public"
_SAMPLE = """RSpec.describe Parcel do
  it "{}" do
    expect(Parcel.new(kilos: 2).send(:{})).to eq(2)
  end
end
"""


class ImplementationCoupled(Rule):
    """The test reaches into private parts of the code.

    ## What it does

    Reports `send` to a private method, `instance_variable_get` and `instance_variable_set`, and
    any use of a `_private` member of a production object. It looks up the definition in the
    project's code, and asks if it cannot find one.

    ## Why it matters

    The test breaks when the code is tidied, though its behaviour is the same. It can also pass
    while no public path reaches the code that it checks.

    ## Look-alikes

    `public_send`, dispatch to public methods, dunders, documented underscore names and members that
    the test defines are all fine. This member is none of those.

    ## Example

    ```python
    from shop import Cart

    def test_holds_what_was_added():
        cart = Cart()
        cart.add("tea")
        assert cart._items == ["tea"]
    ```

    ## Better

    ```python
    from shop import Cart

    def test_holds_what_was_added():
        cart = Cart()
        cart.add("tea")
        assert list(cart) == ["tea"]
    ```
    """

    slug = "implementation-coupled"
    priority = "high"
    criteria = Criteria(
        1,
        "The test uses a member in a way that bypasses visibility, and its definition was not "
        "found. Fail if the titles or the names show that it is an internal of the code under "
        "test. Pass if it is public interface, or belongs to a library or to the test itself.",
        (
            Sample(
                "fail", "spec/parcel_spec.rb", _SAMPLE.format("has a private helper", "raw_mass")
            ),
            Sample("pass", "spec/parcel_spec.rb", _SAMPLE.format("has a public reader", "kilos")),
        ),
    )

    def check_test(self, test: Test) -> Verdicts:
        if not _is_worth_a_look(test):
            return ()
        code = code_of(test)
        steps = (step for step in test.steps if not step.frame.root.everywhere)
        uses = [value for value in values_in(steps) if value.form in ("call", "attribute")]
        uses.sort(key=lambda value: (not value.in_body, value.span.start_byte))
        verdicts = list(_judged(test, uses, code))
        ranked = (one for kind in (Fail, Unsure, Pass) for one in verdicts if isinstance(one, kind))
        return [one for one in [next(ranked, None)] if one]


def _is_worth_a_look(test: Test) -> bool:
    for call in test.calls:
        name = call.name
        if name in _SENDS or "_variable_" in name or (name[:1] == "_" and name[-1] != "_"):
            return True
    frames = (frame for frame in test.trace.frames if not frame.root.everywhere)
    return any(
        _MEMBER.search(one.source.data, one.at.start_byte, one.at.end_byte) for one in frames
    )


def _judged(test: Test, uses: list[Value], code: str) -> Iterator[Verdict]:
    for use in uses:
        if use.receiver is None or not _may_be_production(plain(use.receiver)):
            continue
        name, argument = use.name.removesuffix("="), plain(use.args[0]) if use.args else None
        if _PRIES.fullmatch(name):
            variable = (argument and argument.string) or "a variable"
            yield _fault(use, f"The test reaches into the object for `{variable}`")
        elif name in _SENDS and argument is not None and argument.string:
            yield from _sent(test, use, argument)
        elif _UNDERSCORED.fullmatch(name):
            yield from _underscored(test, use, name, code)


def _sent(test: Test, use: Value, argument: Value) -> Iterator[Verdict]:
    name = argument.string or ""
    if name in test.file.vocabulary["reflection-methods"]:
        yield Pass(f"`{name}` belongs to the language, and arranges the test", near_miss=True)
        return
    members = test.file.facts(ProductionCode).members(name.removesuffix("="))
    owners = {short_name(use.root), test.subject.rpartition("::")[2]}
    members = [one for one in members if one.owner in owners] or members
    fault = _fault(use, f"The test calls the private method `{name}`")
    if members and all(one.private for one in members):
        yield fault._replace(related=[Related(members[0].span, "private here")])
    elif members and not any(one.private for one in members):
        yield Pass(f"`{name}` is public", near_miss=True)
    elif argument.name == "symbol":  # a string may be a message for a socket
        yield Unsure(f"Is `{name}` a private method of the code under test?", fault, name)


def _underscored(test: Test, use: Value, name: str, code: str) -> Iterator[Verdict]:
    if name in test.file.vocabulary["public-underscores"]:
        yield Pass(f"`{name}` is public, despite its underscore", near_miss=True)
        return
    if _defines(test.file.source.text, name) or _defines(code, name):
        yield Pass(f"the tests define `{name}` themselves", near_miss=True)
        return
    project = test.file.facts(ProductionCode)
    members = project.members(name)
    fault = _fault(use, f"The test uses the private member `{name}`")
    if project.documents(name) or any(not one.private for one in members):
        yield Pass(f"the project offers `{name}` to its users", near_miss=True)
    elif members or (use.origin != "unknown" and not project.is_present()):
        yield fault._replace(related=[Related(one.span, "defined here") for one in members[:1]])
    elif use.origin != "unknown":
        yield Unsure(f"Is `{name}` an internal of the code under test?", fault, name)


def _defines(code: str, name: str) -> bool:
    for use in re.finditer(rf"{name}\s*(?:[(:]|=(?!=))", code):
        before = code[code.rfind("\n", 0, use.start()) + 1 : use.start()]
        if not before.strip() or before.endswith(("def ", "self.", "cls.", "(", "( ", ",", ", ")):
            return True
    return False


def _may_be_production(receiver: Value) -> bool:
    if receiver.origin != "unknown":
        return receiver.origin in ("production", "record", "response")
    # A class that the test makes, the standard library and the runner are not under test.
    root = receiver.root
    is_library = receiver.form == "constant" or getattr(root, "callee", "") == "framework"
    return root.form != "class" and not (is_library and root.form != "call")


def _fault(use: Value, message: str) -> Fail:
    return Fail(use.span.first_line(), message, _HELP)
