"""A variable of a module, a class or a group that one test assigns and another reads."""

from collections.abc import Iterator, Sequence

from speclint import Binding, Fail, Related, Test, Unsure, Value, same
from speclint_rules.smell._shared.steps import own_steps, values_in

from .readers import always_runs
from .shared_value import HELP


def reassigned_variables(tests: Sequence[Test]) -> Iterator[Unsure]:
    """Yields a question for each test that leaves a new value for another test to read."""
    writes: dict[str, dict[Test, list[Binding]]] = {}
    for test in tests:
        for binding in test.bindings:
            is_module_variable = binding.scope == "global" and binding.name.isidentifier()
            if binding.scope == "shared" or is_module_variable:
                writes.setdefault(binding.name, {}).setdefault(test, []).append(binding)
    for name, writers in writes.items():
        if any(b.frame.kind != "body" for bindings in writers.values() for b in bindings):
            continue  # a hook gives each test its own
        readers = {test: value for test in tests if (value := _value_read(test, name))}
        for test, (binding, *restoring) in writers.items():
            reader = next((other for other in readers if other.span != test.span), None)
            is_left = not restoring and always_runs(binding)
            if reader and is_left and not same(readers[reader], binding.value):
                message = f"This changes `{name}`, which other tests share and read"
                span = binding.span.first_line()
                fault = Fail(span, message, HELP, tests=[test], kind="shared-variable")
                question = f"Can the other test pass or fail because `{name}` is assigned here?"
                evidence = [Related(reader.span, "another test that uses it")]
                yield Unsure(question, fault, name, evidence)


def _value_read(test: Test, name: str) -> Value | None:
    """Returns the value that the variable had before the test began, if the test uses it."""
    return next((value for value in values_in(own_steps(test)) if _is_variable(value, name)), None)


def _is_variable(value: Value, name: str) -> bool:
    if value.frame.kind == "definition" and value.frame.name == name:
        return value.form != "element"  # each turn of a loop around tests has its own
    is_unbound = value.form == "attribute" and value.root is value.receiver
    is_unbound = is_unbound and value.root.form == "unknown"
    return value.name == name and (is_unbound or value.form in ("changed", "unknown"))
