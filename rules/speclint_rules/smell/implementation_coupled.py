import re
from itertools import islice

from speclint import (
    Criteria,
    Fail,
    Kind,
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
    classes_defined_in,
    has_role,
)

from ._shared.steps import own_steps, plain, short_name, values_in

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
    the test defines are all fine.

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
    priority = "low"
    kinds = (
        Kind("private-member", "It uses a member whose underscore marks it as private."),
        Kind("private-method", "It calls a private method by reflection."),
        Kind("instance-variable", "It reads or sets an object's variable by reflection."),
    )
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
        uses = [
            value for value in values_in(own_steps(test)) if value.form in ("call", "attribute")
        ]
        uses.sort(key=lambda value: (not value.in_body, value.span.start_byte))
        verdicts = list(filter(None, (_verdict(test, use) for use in uses)))
        ranked = (v for sort in (Fail, Unsure, Pass) for v in verdicts if isinstance(v, sort))
        return list(islice(ranked, 1))


def _verdict(test: Test, use: Value) -> Verdict | None:
    name = use.name.removesuffix("=")
    is_underscored = _UNDERSCORED.fullmatch(name)
    if use.receiver is None or not (is_underscored or has_role(use, "reflection")):
        return None
    if not _may_be_production(plain(use.receiver)):
        return None
    if is_underscored:
        return _underscored(test, use, name)
    argument = plain(use.args[0]) if use.args else use
    if has_role(use, "variable-access"):
        message = f"The test reaches into the object for `{argument.string or 'a variable'}`"
        return _fault(use, message, "instance-variable")
    return _called_by_name(test, use, argument) if argument.string else None


def _called_by_name(test: Test, use: Value, argument: Value) -> Verdict | None:
    name = argument.string or ""
    if name in test.file.vocabulary["reflection-methods"]:
        return Pass(f"`{name}` belongs to the language, and arranges the test", near_miss=True)
    members = test.file.facts(ProductionCode).members(name.removesuffix("="))
    owners = {short_name(use.root), test.subject.rpartition("::")[2]}
    members = [member for member in members if member.owner in owners] or members
    fault = _fault(use, f"The test calls the private method `{name}`", "private-method")
    if members and all(member.private for member in members):
        return fault._replace(related=[Related(members[0].span, "private here")])
    if members and not any(member.private for member in members):
        return Pass(f"`{name}` is public", near_miss=True)
    if argument.name != "symbol":  # a string may be a message for a socket
        return None
    return Unsure(f"Is `{name}` a private method of the code under test?", fault, name)


def _underscored(test: Test, use: Value, name: str) -> Verdict | None:
    if name in test.file.vocabulary["public-underscores"]:
        return Pass(f"`{name}` is public, despite its underscore", near_miss=True)
    project = test.file.facts(ProductionCode)
    members = project.members(name)
    if not members and _is_the_tests_own(test, use, name):
        return Pass(f"the tests define `{name}` themselves", near_miss=True)
    fault = _fault(use, f"The test uses the private member `{name}`", "private-member")
    if project.documents(name) or any(not member.private for member in members):
        return Pass(f"the project offers `{name}` to its users", near_miss=True)
    if members or (use.origin != "unknown" and not project.is_present()):
        return fault._replace(related=[Related(m.span, "defined here") for m in members[:1]])
    if use.origin == "unknown":
        return None
    return Unsure(f"Is `{name}` an internal of the code under test?", fault, name)


def _is_the_tests_own(test: Test, use: Value, name: str) -> bool:
    """Returns whether the object is of a class of the test code, or was given the name."""
    own_classes = classes_defined_in(test.file)
    is_own = any(link.name in own_classes for link in use.chain())
    return is_own or any(name in call.keywords for call in test.calls)


def _may_be_production(receiver: Value) -> bool:
    if receiver.origin != "unknown":
        return receiver.origin in ("production", "record", "response")
    # A class that the test makes, the standard library and the runner are not under test.
    root = receiver.root
    return root.form == "call" or (root.form != "class" and receiver.form != "constant")


def _fault(use: Value, message: str, kind: str) -> Fail:
    return Fail(use.span.first_line(), message, _HELP, kind=kind)
