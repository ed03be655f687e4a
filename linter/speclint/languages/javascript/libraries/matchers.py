"""The matchers of Jest, Vitest, Bun, Jasmine and Playwright."""

from speclint.languages.javascript.libraries.checks import Signature, table

OTHER = Signature("other", operands=9)
MATCHERS = table(
    ("toBe", Signature("identity")),
    ("toEqual toStrictEqual toBeCloseTo", Signature("equality")),
    ("toBeTruthy", Signature("truthiness", operands=0)),
    ("toBeFalsy", Signature("truthiness", True, 0)),
    ("toBeTrue", Signature("identity", False, 0, "true")),
    ("toBeFalse", Signature("identity", False, 0, "false")),
    ("toBeNull", Signature("identity", False, 0, "null")),
    ("toBeUndefined", Signature("identity", False, 0, "undefined")),
    ("toBeDefined", Signature("identity", True, 0, "undefined")),
    ("toBeInstanceOf toBeTypeOf", Signature("type")),
    ("toContain toContainEqual toMatchObject", Signature("containment")),
    ("toHaveProperty", Signature("containment", operands=2)),
    ("toHaveLength", Signature("equality", implied="length")),
    ("toMatch", Signature("pattern")),
    ("toBeGreaterThan", Signature("ordering", implied=">")),
    ("toBeGreaterThanOrEqual", Signature("ordering", implied=">=")),
    ("toBeLessThan", Signature("ordering", implied="<")),
    ("toBeLessThanOrEqual", Signature("ordering", implied="<=")),
    ("toThrow toThrowError", Signature("raises", operands=2)),
    (
        """toHaveBeenCalled toHaveBeenCalledOnce toHaveBeenCalledTimes toHaveBeenCalledWith
        toHaveBeenLastCalledWith toHaveBeenNthCalledWith toHaveBeenCalledExactlyOnceWith
        toHaveBeenCalledOnceWith toBeCalled toBeCalledTimes toBeCalledWith lastCalledWith
        nthCalledWith""",
        Signature("interaction"),
    ),
)
# Playwright's matchers that watch a page, and so give a promise.
WATCHING = frozenset(
    """toBeAttached toBeChecked toBeDisabled toBeEditable toBeEmpty toBeEnabled toBeFocused
    toBeHidden toBeInViewport toBeVisible toBeOK toContainClass toContainText toHaveAccessibleName
    toHaveAccessibleDescription toHaveAttribute toHaveClass toHaveCount toHaveCSS toHaveId
    toHaveJSProperty toHaveRole toHaveScreenshot toHaveText toHaveTitle toHaveURL toHaveValue
    toHaveValues toMatchAriaSnapshot toPass""".split()
)
# These add nothing to a query that throws if it finds no element.
EXISTENCE = frozenset({"", "toBeInTheDocument", "toBeTruthy", "toBeDefined"})
# Members of `expect` that give a value to compare with.
ASYMMETRIC = frozenset(
    """any anything arrayContaining arrayOf closeTo objectContaining stringContaining
    stringMatching""".split()
)
