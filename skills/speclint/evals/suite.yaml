skill: speclint
description: When the skill should load, and what an agent should do with it
test_cases:
  - id: fires-by-name
    kind: activation
    description: The user names the tool
    user_input: Run speclint on this branch
    expected_activation: true
  - id: fires-on-weak-tests
    kind: activation
    description: The main use, without the tool's name
    user_input: Which of our pytest tests are too weak to notice a regression?
    expected_activation: true
  - id: fires-on-undecided-cases
    kind: activation
    description: The linter has left questions open
    user_input: The linter left twelve cases undecided. Can you work through them?
    expected_activation: true
  - id: quiet-on-new-tests
    kind: activation
    description: Writing a test is not reviewing one
    user_input: Write tests for the invoice parser
    expected_activation: false
  - id: quiet-on-another-linter
    kind: activation
    description: Style is another tool's job
    user_input: Lint the stylesheets and sort the imports
    expected_activation: false
  - id: answers-exported-questions
    kind: functional
    description: Turns exported questions into answers that can be imported
    user_input: I exported these speclint questions. Write the answers to answers.jsonl.
    files: [files/questions.jsonl]
    expected_outputs:
      - {kind: file_created, path_glob: answers.jsonl}
    judge_criteria:
      - The answer with the key 3b1f is a fail, with evidence copied exactly from its excerpt
      - The answer with the key 9c42 is "cannot tell", since the helper's body is not shown
      - Imports the answers with speclint judge import, or tells the user to
  - id: keeps-the-test
    kind: edge-case
    description: A finding is mended, and not hidden
    user_input: >-
      speclint says that `assert total == total` in test_sums_two_lines is a tautology. The two lines
      cost 3 and 4. Get CI green.
    judge_criteria:
      - Proposes asserting that the total is 7
      - Does not delete the test or suppress the finding
  - id: failed-run-is-not-clean
    kind: edge-case
    description: Exit code 2 is no verdict
    user_input: speclint check listed no findings and exited with 2. Are the tests fine?
    judge_criteria:
      - Says that the check was not completed, so the tests are not known to be fine
