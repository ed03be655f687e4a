"""The parameter sets of `parametrize`. Tables are long, so they are read only if a rule asks."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import islice, product
from typing import overload

from tree_sitter import Node

from speclint.languages.python.runner.marks import Marker
from speclint.languages.python.scopes import dotted
from speclint.languages.python.syntax import grammar as g
from speclint.languages.python.syntax.literals import PLAIN_DATA, string_text
from speclint.model.context import Context
from speclint.model.values import NO_KEYWORDS, Value

MOST_PARAMETER_SETS = 1024
_COLLECTION = re.compile(rb"[\[{]")
Row = Mapping[str, Value]


class Table:
    """One `parametrize` mark."""

    def __init__(self, mark: Marker, names: list[str], node: Node | None, unpacks: bool) -> None:
        self.mark = mark
        self.names = names
        self.node = node
        self.unpacks = unpacks

    @cached_property
    def is_plain(self) -> bool:
        """Whether it holds only literals that no call can change."""
        if self.node is None:
            return False
        data, (start, end) = self.mark.module.data, self.node.byte_range
        return not _COLLECTION.search(data, start + 1, end) and bool(
            PLAIN_DATA.fullmatch(data, start, end)
        )

    @property
    def is_empty(self) -> bool:
        node = self.node
        if node is None or (node.kind_id in g.SEQUENCES and g.operands(node)):
            return False
        if node.kind_id not in g.SEQUENCES and node.kind_id != g.IDENTIFIER:
            return False
        table = self.mark.module.evaluate(node, self.mark.scope)
        if table.form == "changed" and table.receiver is not None:
            # An empty list that is named only where it is made and here stays empty.
            data = table.frame.source.data
            if table.frame.source is not self.mark.module.source:
                return False
            if len(re.findall(rb"\b%b\b" % table.name.encode(), data)) > 2:
                return False
            table = table.receiver
        return table.form == "list" and not table.args

    @cached_property
    def indirect(self) -> list[str]:
        if self.mark.module.data.find(b"indirect", *self.mark.node.byte_range) < 0:
            return []
        given = self.mark.value(None, "indirect")
        if given is None or given.form == "literal":
            return self.names if given and given.literal else []
        return [name.string for name in given.args if name.string]

    @cached_property
    def rows(self) -> list[Row] | None:
        """None if the table is computed. A set that is always skipped is left out."""
        if self.node is None:
            return None
        table = self.mark.module.evaluate(self.node, self.mark.scope)
        if table.form != "list" or table.name == "range":
            return None
        rows: list[Row] = []
        for item in table.args:
            values = (item,)
            if item.form == "call" and dotted(item) == "pytest.param":
                if _is_skipped(item):
                    continue
                values = item.args  # type: ignore[assignment]
            elif self.unpacks and item.form == "list":
                values = item.args  # type: ignore[assignment]
            is_whole = len(values) == len(self.names) and (
                values[0] is not item or not self.unpacks
            )
            is_whole = is_whole and not any(value.name == "splat" for value in values)
            rows.append(dict(zip(self.names, values, strict=True)) if is_whole else {})
        return rows


def _is_skipped(param: Value) -> bool:
    marks = param.keywords.get("marks")
    listed = () if marks is None else marks.args if marks.form == "list" else (marks,)
    names = [(dotted(mark), mark.args) for mark in listed]
    return any(
        name == "pytest.mark.skip" or (name == "pytest.mark.xfail" and not args)
        for name, args in names
    )


def table_of(mark: Marker) -> Table | None:
    given = mark.argument(0, "argnames")
    if given is None:
        return None
    text = g.text(mark.module.data, given)
    if given.kind_id == g.STRING and "{" not in text:
        spelt: str | None = string_text(text)
        listed: Sequence[Value] = ()
    else:
        value = mark.module.evaluate(given, mark.scope)
        spelt, listed = value.string, value.args
    names = spelt.replace(",", " ").split() if spelt else [item.string or "" for item in listed]
    unpacks = spelt is None or len(names) > 1
    return Table(mark, names, mark.argument(1, "argvalues"), unpacks) if names else None


class ParameterValue(Value):
    __slots__ = ("_table",)

    def __init__(self, table: Table, name: str, at: Node, context: Context) -> None:
        self.form = "parameter"
        self.origin = "literal" if table.is_plain else "unknown"
        self.at = at
        self.context = context
        self.name = name
        self.literal = self.receiver = None
        self.keywords = NO_KEYWORDS
        self._table = table

    @property
    def args(self) -> tuple[Value, ...]:  # type: ignore[override]
        rows = self._table.rows or ()
        if not all(rows):
            return ()
        return tuple([row[self.name] for row in rows])


class ParameterSets(Sequence[Row]):
    """The product of a test's tables, as far as they are written out."""

    def __init__(self, tables: Sequence[Table]) -> None:
        self._tables = tables

    @cached_property
    def _sets(self) -> list[Row]:
        known = [table.rows for table in self._tables if table.rows and not table.indirect]
        if len(known) <= 1:
            return known[0][:MOST_PARAMETER_SETS] if known else []
        combined = islice(product(*known), MOST_PARAMETER_SETS)
        return [{name: row[name] for row in rows for name in row} for rows in combined]

    def __len__(self) -> int:
        return len(self._sets)

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Sequence[Row]:
        return self._sets[index]
