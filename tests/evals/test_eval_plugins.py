"""A skill in its plugin, and cases written for `claude plugin eval`."""

import pytest

from support.skill_evals import (
    FOLDER,
    SKILL,
    Model,
    agent,
    calls,
    contains,
    evaluate,
    functional,
    plugin_case,
    prompt_of,
    verdicts,
    write_plugin,
    write_skill,
)

BODY = """\
Tides for $ARGUMENTS, first $0.
${CLAUDE_PLUGIN_ROOT}/data.md
${CLAUDE_SKILL_DIR}/ports.txt
"""
FOLLOWS_PATHS = """
lines = sys.stdin.read().splitlines()
print(*(open(line).read() if os.path.isfile(line) else line for line in lines), sep='\\n')
print(open('../../data.md').read())
"""


def test_arguments_and_variables_are_replaced_and_the_plugins_files_are_there(project):
    checks = map(contains, ["Tides for Oban today, first Oban.", "DATUM 7\n\nOban\n"])
    case = functional("works", *checks, user_input="/tide-table Oban today")
    write_plugin(project, [case], text=SKILL + BODY)
    assert verdicts(evaluate(project, *agent(project, FOLLOWS_PATHS))[2]) == {"works": "pass"}


def test_a_skill_for_codex_alone_is_given_as_written(project):
    write_plugin(project, [functional("works", contains(BODY))], text=SKILL + BODY)
    project.write({"speclint.toml": '[skills]\nhosts = ["codex"]'})
    assert evaluate(project, "--executor-command", "cat")[0] == 0


def test_a_file_for_codex_does_not_stop_the_replacing(project):
    write_skill(project, [functional("works", contains("Tides for works"))], text=SKILL + BODY)
    project.write({f"{FOLDER}/agents/openai.yaml": "interface: {display_name: Tides}"})
    assert evaluate(project, "--executor-command", "cat")[0] == 0


def test_the_scratch_folders_name_does_not_change_a_regression_case(project):
    write_plugin(project, [{"id": "same", "kind": "regression", "user_input": ""}], SKILL + BODY)
    evaluate(project, "--executor-command", "cat")
    assert verdicts(evaluate(project, "--executor-command", "cat")[2]) == {"same": "pass"}


def test_the_model_can_read_the_plugin_but_none_of_its_evals(project, api):
    model = Model(api)
    write_plugin(project, [functional("works", contains("09:10"))])
    project.write({"skills/other/SKILL.md": "", "skills/other/evals/a.md": "", "evals/b.md": ""})
    paths = ("../../data.md", "../other/evals/a.md", "../../evals/b.md")
    api.script = [calls(*(("read_file", {"path": path}) for path in paths))]
    works = evaluate(project, mode="full")[2]["works"]
    replies = model.sent_to("executor")[1]["messages"][-1]["content"]
    assert [reply.get("is_error") or reply["content"] for reply in replies] == [
        "DATUM 7\n",
        True,
        True,
    ]
    assert [call["name"] for call in works["tool_calls"]] == ["read_file"] * 3


def test_regex_and_file_graders_decide_in_code(project):
    graders = {
        "flags": ("type: regex\npattern: '^(?<word>high) 2$'\nflags: im", "pass"),
        "no-flags": ("type: regex\npattern: '^High 2$'", "fail"),
        "absent": ("type: regex\npattern: Low\nmatch: not_contains", "pass"),
        "present": ("type: regex\npattern: High\nmatch: not_contains", "fail"),
        "counted": ("type: regex\npattern: High\nmatch: count:2", "pass"),
        "in-file": ("type: regex\npattern: Oban\ntarget: {source: file, path: a.csv}", "pass"),
        "no-file": ("type: regex\npattern: x\nmatch: not_contains\ntarget: {path: b.csv}", "fail"),
        "names": ("type: regex\npattern: a.csv\ntarget: files", "pass"),
        "made": ("type: file_exists\npath: '*.csv'", "pass"),
        "unwanted": ("type: file_exists\npath: '*.csv'\nexists: false", "fail"),
    }
    write_plugin(project)
    for name, (grader, _) in graders.items():
        plugin_case(project, name, grader)
    results = evaluate(project, "--executor-command", "echo High 1; echo High 2; echo Oban >a.csv")[
        2
    ]
    assert verdicts(results) == {name: verdict for name, (_, verdict) in graders.items()}


def test_a_case_yaml_has_inputs_and_a_model_grader(project, api):
    model = Model(api)
    case = """
        schema_version: "1.1"
        name: survey
        context: {add_dirs: [chart]}
        execution: {prompt: Read the chart}
        graders: [{type: llm, name: timed, criteria: pass with a time}]
        """
    write_plugin(project).write(
        {"evals/survey/case.yaml": case, "evals/survey/chart/a.txt": "Buoy"}
    )
    survey = evaluate(project, mode="full")[2]["survey"]
    assert survey["verdict"] == "pass"
    assert survey["expectations"][0]["text"] == "pass with a time (Go by the output alone.)"
    assert '<input name="chart/a.txt">\nBuoy' in prompt_of(model.sent_to("grader")[0])


@pytest.mark.parametrize(
    ("grader", "named"),
    [
        ("type: baseline\nbaseline_file: gold.jsonl", "`g0` (type baseline)"),
        ("type: tool_used\ntool: Read", "`g0` (needs --executor claude-code)"),
        ("type: tool_used\ntool: Bash\nmin: 0\nmax: 0", "`g0` (the tool Bash is not offered)"),
        ("type: regex\npattern: '\\p{L}'", "`g0` (Python cannot read its pattern"),
    ],
)
def test_a_grader_that_is_not_supported_is_named_and_its_case_never_passes(project, grader, named):
    write_plugin(project)
    plugin_case(project, "alone", grader)
    plugin_case(project, "beside", grader, "type: regex\npattern: ran")
    results = evaluate(project, "--executor-command", "echo ran")[2]
    assert verdicts(results) == {"alone": "unsupported", "beside": "unsupported"}
    assert [result["output"] for result in results.values()] == ["", "ran\n"]
    assert named in results["alone"]["evidence"]


def test_a_scaffold_script_is_not_run(project):
    case = "schema_version: '1.1'\ncontext: {scaffold_script: a.sh}\nexecution: {prompt: x}\n"
    write_plugin(project).write(
        {"evals/a/case.yaml": case + "graders: [{type: regex, pattern: x}]"}
    )
    result = evaluate(project, "--executor-command", "echo x")[2]["a"]
    assert (result["verdict"], result["evidence"]) == (
        "skipped",
        "setup not supported: scaffold_script",
    )


def test_a_broken_grader_is_reported_at_its_own_file(project):
    plugin_case(write_plugin(project), "a", "pattern: x")
    assert (
        "evals/a/graders/g0.md:2: a grader has no `type`"
        in evaluate(project)[1]["results"][0]["evidence"]
    )


def test_a_plugins_case_runs_once_and_with_the_skill_that_it_names(project):
    write_plugin(project).write({"skills/almanac/SKILL.md": SKILL.replace("tide-table", "almanac")})
    plugin_case(project, "shared", "type: regex\npattern: x")
    plugin_case(project, "named", "type: tool_used\ntool: Skill\ninput_match: 'sea:tide-table'")
    runs = project.run("eval", "--all", "--mode=fast", "--output-format=json").json["runs"]
    cases = {run["skill"]: [result["id"] for result in run["results"]] for run in runs}
    assert cases == {"almanac": ["shared"], "tide-table": ["named"]}
