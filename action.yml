name: speclint
description: Finds tests that cannot catch a bug and agent skills that will not work.
branding:
  icon: check-circle
  color: green

inputs:
  args:
    description: Paths and flags for `speclint check`, quoted as in a shell. Nothing is expanded.
    default: ""
  fail-on:
    description: The lowest severity that fails the step, or `undecided` for open questions too.
    default: ""
  since:
    description: Report only on what changed since this git ref.
    default: ""
  working-directory:
    description: The folder to run in.
    default: .
  python-version:
    description: The Python that runs speclint. Later steps keep their own.
    default: "3.12"
  upload-sarif:
    description: Whether to upload to code scanning. It needs the `security-events` permission.
    default: "false"
  category:
    description: Tells apart several uploads for one commit.
    default: speclint

outputs:
  exit-code:
    description: 0 for a pass, 1 for findings, 2 if the check could not be done in full.
    value: ${{ steps.check.outputs.exit-code }}
  sarif-file:
    description: The path of the SARIF report, if one was written.
    value: ${{ steps.check.outputs.sarif-file }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v5
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install speclint
      shell: bash
      env:
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
      # -I keeps the checked repository's files off Python's import path.
      run: |
        # setup-python leaves this to us, and in a container job Python cannot start without it.
        export LD_LIBRARY_PATH="${BASE_PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        "$BASE_PYTHON" -I -m venv "$RUNNER_TEMP/speclint-env"
        python="$RUNNER_TEMP/speclint-env/bin/python"
        [ -e "$python" ] || python="$RUNNER_TEMP/speclint-env/Scripts/python.exe"
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - id: check
      name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        BASE_PYTHON: ${{ steps.python.outputs.python-path }}
        ARGS: ${{ inputs.args }}
        FAIL_ON: ${{ inputs.fail-on }}
        SINCE: ${{ inputs.since }}
      run: |
        export LD_LIBRARY_PATH="${BASE_PYTHON%/*/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        reports="$(mktemp -d "$RUNNER_TEMP/speclint.XXXXXX")"
        start='import os, shlex, sys; from speclint.cli import start
        sys.argv += shlex.split(os.environ["ARGS"]); start()'
        code=0
        "$PYTHON" -I -c "$start" check --output-format github \
          ${FAIL_ON:+"--fail-on=$FAIL_ON"} ${SINCE:+"--since=$SINCE"} \
          --extra-output "markdown=$reports/summary.md" \
          --extra-output "sarif=$reports/speclint.sarif" || code=$?
        echo "exit-code=$code" >> "$GITHUB_OUTPUT"
        if [ -f "$reports/summary.md" ]; then
          cat "$reports/summary.md" >> "$GITHUB_STEP_SUMMARY"
          echo "sarif-file=$reports/speclint.sarif" >> "$GITHUB_OUTPUT"
        fi
        if [[ -n "$SINCE" || "$ARGS" == *--since* ]]; then
          echo "partial=true" >> "$GITHUB_OUTPUT"
        fi
        exit "$code"

    - name: Leave code scanning as it is
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.partial == 'true' }}
      shell: bash
      run: echo "::notice title=speclint::A run with --since is not uploaded, since code scanning would close every alert that it leaves out."

    - name: Upload to code scanning
      if: ${{ !cancelled() && inputs.upload-sarif == 'true' && steps.check.outputs.sarif-file != '' && steps.check.outputs.partial != 'true' }}
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.sarif-file }}
        category: ${{ inputs.category }}
