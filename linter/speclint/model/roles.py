"""What a call does, whatever its language calls it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Role = Literal[
    "constructor",  # makes a new instance of a class
    "size",  # the number of items
    "view",  # the same items, converted or reordered: empty only if its operand is
    "filter",  # some of the items
    "collection",  # always gives a collection, or an iterator over one
    "iterator",  # gives a lazy iterator, which is true even if it yields nothing
    "matches",  # what a search finds: a collection, even if that is nothing
    "manager",  # a model's table, on which each query gives a collection
    "query",  # asks a database for rows
    "lookup",  # one item, by key or position
    "predicate",  # gives a boolean
    "boolean",  # a standard predicate, which never gives nil
    "every",  # a predicate that holds if it does for each item
    "comparison",  # a predicate that only compares, and so has no effect
    "matcher",  # gives an object to compare a value with
    "import",  # loads a module
    "output",  # prints or logs
    "exit",  # ends the process
    "text",  # a value as text, or the text of an error or a response
    "template",  # fills in a text
    "class-of",
    "path",  # names a file, and does not look for it
    "in-place",  # reorders its receiver, and gives nothing
    "copy",  # a new object with the same content
    "parser",  # data from text
    "mutator",  # changes its receiver
    "adder",  # a mutator that never removes an item
    "setter",  # assigns to a member or a key
    "reload",  # reads a record again from the database
    "factory",  # makes a record from a factory's or a model's defaults
    "saver",  # validates or stores a record
    "validation-errors",  # what validating a record has found
    "listener",  # keeps a function, to call it if an event comes
    "file-test",  # whether a file exists
    "block-check",  # a check that is made after its block, and so not if that raises
    "lazy",  # runs its function only when the result is iterated
    "quiet-lookup",  # a lookup that gives nothing, and does not raise, when the key is absent
    "reflection",  # reaches a member by its name, whether or not it is private
    "variable-access",  # reflection that reads or sets an object's own variable
    "search",  # looks for its argument in a text
    "file-read",
    "file-write",  # also makes a folder, or moves into one
    "call-log",  # the calls that a mock has recorded
    "call-arguments",  # the arguments of one recorded call
    "call-count",  # how often a mock was called, or must be
    "call-order",  # a mock must be called in the order given
    "call-chain",  # stubs a chain of methods at once
]


@dataclass(frozen=True, eq=False)
class RoleTable:
    """One language's names for each role, separated by spaces. `*` stands for any text."""

    methods: Mapping[Role, str]  # the operand is the receiver
    functions: Mapping[Role, str]  # the operand is the first argument
    classes_are_called: bool = False  # calling a capitalised name constructs an instance
    zero_is_false: bool = False  # and so is the empty string
    empty_is_false: bool = False  # a collection with no item
    handlers_have_types: bool = True  # a handler can name the errors that it takes
    has_event_loop: bool = False  # a callback may be called after the test has ended
