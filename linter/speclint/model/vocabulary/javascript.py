"""The libraries of JavaScript's test runners."""

WORDS: dict[str, str] = {
    # Functions and methods that assert, beside those named `assert…`, `expect…` and the like.
    "javascript-assertions": "invariant checkA11y percySnapshot matchSnapshot",
}
