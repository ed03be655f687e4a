"""The language's own objects. Any other global may be, or may reach, the code under test."""

# What these give depends on their arguments alone.
PURE = frozenset(
    """Object Array JSON Math String Number Boolean BigInt parseInt parseFloat isNaN isFinite
    encodeURIComponent decodeURIComponent structuredClone""".split()
)
ERRORS = frozenset({"Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError"})
TIMERS = frozenset({"setTimeout", "setImmediate", "setInterval"})
GLOBALS = PURE | ERRORS | TIMERS | {"RegExp", "Map", "Set", "Promise", "Symbol", "console", "NaN"}
# The globals of Node, Bun and browsers that tests often call, and that check nothing.
HOST = frozenset(
    """process window document globalThis global self navigator location history fetch performance
    localStorage sessionStorage crypto atob btoa clearTimeout clearInterval clearImmediate
    queueMicrotask requestAnimationFrame getComputedStyle module __dirname __filename""".split()
)
FILE_MODULES = frozenset({"fs", "fs/promises"})

# Methods whose callback is the body of a loop.
ITERATING = frozenset(
    """forEach map flatMap filter find findLast findIndex findLastIndex some every reduce
    reduceRight""".split()
)
# Methods of strings, arrays, sets and maps.
METHODS = frozenset(
    """at charAt charCodeAt concat endsWith includes indexOf lastIndexOf match padEnd padStart
    repeat replace replaceAll search slice split startsWith substring toLowerCase toUpperCase trim
    trimEnd trimStart toString toFixed test exec join flat push pop shift unshift splice sort
    reverse fill toSorted toReversed keys values entries add set get has delete clear""".split()
)
