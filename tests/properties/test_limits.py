"""At a limit a file is checked. Past it the cause is named, and other files are still reported."""

import resource

import pytest

from speclint.model.limits import MAX_FILE_BYTES, MAX_HELPER_DEPTH, MAX_NESTING
from support.specs import HOLLOW, SOUND, skill, spec

FAR = 20_000
NESTED = f"nested more than {MAX_NESTING} levels deep"


def python(body, before=""):
    return f"from kettle import boil\n{before}\ndef test_boils():\n {body}\n"


def padded(text, size):
    return text + "#" * (size - len(text))


def ruby_groups(depth):
    return "describe Kettle do\n" * (depth - 1) + spec(SOUND) + "end\n" * (depth - 1)


def ruby_helpers(depth, calls=1):
    chain = "".join(f"def h{n}; {f'h{n + 1}; ' * calls}end\n" for n in range(1, depth))
    return spec("h1", before=f"{chain}def h{depth}; {SOUND}; end\n")


def python_helpers(depth, calls=1):
    chain = "".join(f"def h{n}(): {f'h{n + 1}(); ' * calls}\n" for n in range(1, depth))
    return python("h1()", f"{chain}def h{depth}(): assert boil() == 100\n")


def python_blocks(depth):
    lines = [f"{' ' * level}if boil():" for level in range(depth - 1)]
    return python("\n ".join([*lines, f"{' ' * (depth - 1)}boil()"]))


def heredocs(count):
    return spec(f"Kettle.say({', '.join(['<<~HEREDOC'] * count)})\n" + "a\nHEREDOC\n" * count)


def front_matter(text):
    return skill("tea").replace("---\n\n", f"{text}\n---\n\n")


def doubling_aliases(count):
    return "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(count))


WITHIN = {
    "size_spec.rb": padded(spec(SOUND), MAX_FILE_BYTES),
    "calls_spec.rb": spec("Kettle.fill(" * MAX_NESTING + ")" * MAX_NESTING),
    "groups_spec.rb": ruby_groups(MAX_NESTING - 1),
    "helpers_spec.rb": ruby_helpers(MAX_HELPER_DEPTH),
    "heredocs_spec.rb": heredocs(48),
    "test_calls.py": python("boil(" * MAX_NESTING + ")" * MAX_NESTING),
    "test_blocks.py": python_blocks(MAX_NESTING - 1),
    "test_helpers.py": python_helpers(MAX_HELPER_DEPTH),
    "quotes/SKILL.md": skill("quotes", "> " * 99 + "Boil."),
    "stars/SKILL.md": skill("stars", "[a](#) " + "*a " * FAR),
}
PAST = {
    "size_spec.rb": (padded(spec(SOUND), MAX_FILE_BYTES + 1), "over the limit of 8 MiB"),
    "calls_spec.rb": (spec("Kettle.fill(" * FAR + ")" * FAR), NESTED),
    "blocks_spec.rb": (spec("Kettle.all.each do\n" * FAR + "end\n" * FAR), NESTED),
    "chain_spec.rb": (spec("Kettle" + ".fill" * FAR), NESTED),
    "groups_spec.rb": (ruby_groups(FAR), NESTED),
    "steps_spec.rb": (
        spec("fill; " * 24, before=f"def fill; {'Kettle.fill; ' * 2500}end\n"),
        "more than 50,000 steps",
    ),
    "heredocs_spec.rb": (heredocs(128), "opens more than 48 heredocs"),
    "test_calls.py": (python("boil(" * FAR + ")" * FAR), NESTED),
    "test_blocks.py": (python_blocks(MAX_NESTING + 1), NESTED),
    "quotes/SKILL.md": (skill("quotes", "> " * FAR + "Boil."), "100 or more lists and quotes"),
}


def four_gigabytes():
    resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))


@pytest.fixture
def check(project):
    def run(files):
        project.write({path: text.encode() for path, text in files.items()})
        project.write({"good_spec.rb": spec(HOLLOW)})
        done = project.spawn("check", "--output-format=json", preexec_fn=four_gigabytes)
        assert "good_spec.rb" in [finding["path"] for finding in done.json["findings"]]
        return done

    return run


def test_a_file_at_a_limit_is_checked(check):
    report = check(WITHIN).json
    assert report["problems"] == []
    assert "syntax-error" not in [finding["rule"] for finding in report["findings"]]
    assert report["summary"]["files"] == len(WITHIN) + 1


def test_a_file_past_a_limit_is_refused_for_that_cause(check):
    done = check({path: text for path, (text, _) in PAST.items()})
    messages = {problem["path"]: problem["message"] for problem in done.json["problems"]}
    assert messages.keys() == PAST.keys()
    assert [
        messages[path] for path, (_, cause) in PAST.items() if cause not in messages[path]
    ] == []
    assert done.code == 2


def test_helpers_past_a_limit_are_not_called_hollow(check):
    deep = MAX_HELPER_DEPTH + 1
    files = {"deep_spec.rb": ruby_helpers(deep), "test_deep.py": python_helpers(deep)}
    report = check({**files, "test_wide.py": python_helpers(30, calls=2)}).json
    assert {case["path"] for case in report["undecided"]} >= files.keys()
    assert [finding["path"] for finding in report["findings"]] == ["good_spec.rb"]
    assert report["problems"] == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (doubling_aliases(40), "expands to more than 100,000 values"),
        ("".join(f"{' ' * level}a:\n" for level in range(MAX_NESTING + 2)), NESTED),
    ],
    ids=["aliases", "nesting"],
)
def test_front_matter_past_a_limit_is_a_finding_that_names_it(check, text, cause):
    findings = check({"tea/SKILL.md": front_matter(text)}).json["findings"]
    assert [finding["rule"] for finding in findings if cause in finding["message"]] == [
        "skill-frontmatter"
    ]
