"""What an agent and a model are given, and what they are not."""

import json
import subprocess

import pytest

from support.fake_anthropic import message
from support.skill_evals import (
    FIRES,
    FOLDER,
    SKILL,
    Model,
    calls,
    contains,
    evaluate,
    functional,
    write_skill,
)

KEY = "sk-madeup0123456789abcdefghijKLMNOP"
LISTS_FILES = ("--executor-command", "find . -type f | sort")


def copied(project):
    return evaluate(project, *LISTS_FILES)[2]["works"]["output"].replace("./", "").split()


def test_no_credential_store_is_copied_but_a_page_about_one_is(project):
    stores = [".env", ".env.local", "prod.env", ".npmrc", ".aws/config", "a/id_rsa", "tls.pem"]
    stores += ["credentials.json", "secrets.prod.yaml", "client_secret_1.json"]
    pages = [".env.example", "credentials.md", "credentials/how.md", "secrets.py"]
    write_skill(project, [functional("works", contains("ports.txt"))])
    project.write({f"{FOLDER}/{name}": "x" for name in [*stores, *pages]})
    assert sorted(copied(project)) == sorted([*pages, "SKILL.md", "ports.txt"])


def test_no_ignored_file_is_copied_by_any_route_but_a_tracked_one_is(project):
    write_skill(project, [functional("works", contains("ports.txt"))])
    files = {f"{FOLDER}/{name}": "x" for name in ("kept.log", "new.log", "out/a.txt")}
    files |= {".gitignore": "*.log\nout/\n", "mine.log": "x"}
    project.write(files | {"speclint.toml": "respect-gitignore = false\n"})
    (project.root / FOLDER / "link.txt").symlink_to("../../mine.log")
    for command in (["init", "-q"], ["add", "-f", f"{FOLDER}/kept.log"]):
        subprocess.run(["git", *command], cwd=project.root, check=True)
    assert sorted(copied(project)) == ["SKILL.md", "kept.log", "ports.txt"]


@pytest.mark.parametrize(("name", "why"), [(".env", "credential store"), ("a.log", "ignored")])
def test_a_case_cannot_ask_for_a_private_file(project, name, why):
    write_skill(project, [functional("works", contains("x"), files=[name])])
    project.write({f"{FOLDER}/{name}": "x", ".gitignore": "*.log\n"})
    works = evaluate(project, *LISTS_FILES)[2]["works"]
    assert (works["reason"], works["output"]) == ("unusable-input", "")
    assert why in works["evidence"]


def test_the_files_that_may_go_are_named_before_consent(project, api):
    write_skill(project, [functional("works", contains("x"), files=["files/oban.txt"])])
    project.write({f"{FOLDER}/{name}": "x" for name in (".env", "evals/files/oban.txt")})
    done = project.run("eval", FOLDER)
    assert (done.code, api.requests) == (2, [])
    assert f"  {FOLDER}/: SKILL.md, ports.txt\n  {FOLDER}/evals/files/: oban.txt\n" in done.err
    assert f"as credentials: {FOLDER}/.env\n" in done.err


def test_no_request_holds_a_secret_and_the_coded_checks_still_see_it(project, api):
    model = Model(api)
    case = functional("works", contains(KEY), user_input=f"Use {KEY}", judge_criteria=["pass a"])
    case["files"] = [{"path": "given.txt", "content": KEY}]
    text = SKILL.replace("high water.", f"high water, {KEY}.") + f"The key is {KEY}\n"
    write_skill(project, [{**FIRES, "user_input": f"tide {KEY}"}, case], text=text)
    project.write({f"{FOLDER}/ports.txt": f"Oban {KEY}\n"})
    turns = iter([calls(("read_file", {"path": "ports.txt"})), message("is at 09:10 [SECRET-1]")])
    model.executor = lambda body: next(turns)
    code, _, results = evaluate(project, mode="full")
    sent = json.dumps(api.requests)
    assert (code, len(api.requests)) == (0, 4)
    assert "Oban [SECRET-1]" in sent
    assert KEY not in sent
    assert KEY not in results["works"]["expectations"][0]["evidence"]


def test_what_a_command_prints_and_a_skill_to_draft_for_are_masked_too(project, api):
    Model(api)
    write_skill(project, text=f"{SKILL}The key is {KEY}\n")
    evaluate(project, "--executor-command", f"echo {KEY} | tee made.txt", mode="full")
    assert len(api.requests) == 3
    assert KEY not in json.dumps(api.requests)


def test_a_command_is_given_no_secret_and_the_coded_checks_still_see_it(project, tmp_path):
    case = functional("works", contains(f"Oban {KEY}"), user_input=f"Use {KEY}")
    write_skill(project, [case], text=f"{SKILL}The key is {KEY}\n")
    project.write({f"{FOLDER}/ports.txt": f"Oban {KEY}\n"})
    given = tmp_path / "given.txt"
    command = f"{{ cat - ports.txt SKILL.md; echo $SPECLINT_PROMPT; }} | tee '{given}'"
    assert evaluate(project, "--executor-command", command)[0] == 0
    assert given.read_text().count("[SECRET-1]") == 5
    assert KEY not in given.read_text()


def test_the_listing_of_an_ignored_sibling_is_not_sent(project, api):
    Model(api)
    sibling = SKILL.replace("tide-table", "private-notes")
    write_skill(project, [FIRES]).write({"skills/mine/SKILL.md": sibling, ".gitignore": "mine/\n"})
    assert evaluate(project, mode="full")[0] == 0
    assert "private-notes" not in json.dumps(api.requests)
