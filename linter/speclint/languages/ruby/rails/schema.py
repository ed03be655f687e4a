"""Column types, from `schema.rb` or `structure.sql`, or failing both from the migrations.

Rails writes these files a column to a line, so they are read by line and not parsed.
"""

import re

from speclint.languages.ruby.rails.project import RailsProject, under

_RUBY_TABLE = re.compile(r"""^\s*create_table[ (]+["':]([\w.]+)""", re.MULTILINE)
_RUBY_COLUMN = re.compile(r"""^\s*\w+\.(\w+)[ (]+["':](\w+)["']?(.*)""", re.MULTILINE)
_CHANGE = r"""(add|change|rename|remove)_column[ (]+\W(\w+)\W+(\w+)(?:["']?, *["':](\w+))?"""
_SQL_TABLE = re.compile(
    r"""^CREATE (?:UNLOGGED )?TABLE (?:IF NOT EXISTS )?([\w."`]+) ?\(""",
    re.MULTILINE | re.IGNORECASE,
)
_SQL_COLUMN = r"""(?m)(?:^|,)\s*["`]?(\w+)["`]?\s+(?:\w+\.)?([a-zA-Z]+)([^,\n]*)"""
_SQL_TYPES = {
    "integer": "integer int bigint smallint mediumint tinyint serial bigserial",
    "float": "double float real",
    "decimal": "numeric decimal money",
    "string": "character varchar char citext",
    "text": "mediumtext longtext",
    "datetime": "timestamp timestamptz",
    "boolean": "bool",
}
_TYPES = {word: kind for kind, words in _SQL_TYPES.items() for word in words.split()}
_NOT_COLUMNS = frozenset(
    {"index", "check_constraint", "unique_constraint", "exclusion_constraint", "foreign_key"}
    | {"constraint", "primary", "unique", "key", "foreign", "check", "fulltext", "references"}
)


def columns_of(project: RailsProject, table: str) -> dict[str, str] | None:
    found = project.memo("tables", lambda: _tables(project)).get(table)
    if found is None:
        return project.memo("migrated", lambda: _migrated(project)).get(table)
    is_sql, body = found
    return _sql_columns(body) if is_sql else _ruby_columns(body)


def _tables(project: RailsProject) -> dict[str, tuple[bool, str]]:
    tables: dict[str, tuple[bool, str]] = {}
    for folder in project.existing("db"):
        for name in sorted(project.view.list(folder), key=len):
            if not name.endswith(("schema.rb", "structure.sql")):
                continue
            is_sql = name.endswith(".sql")
            _, *parts = (_SQL_TABLE if is_sql else _RUBY_TABLE).split(
                project.text(under(folder, name))
            )
            for table, body in zip(parts[::2], parts[1::2], strict=True):
                tables.setdefault(table.rpartition(".")[2].strip('"`'), (is_sql, body))
    return tables


def _migrated(project: RailsProject) -> dict[str, dict[str, str]]:
    """Returns the tables of an engine, which has no schema of its own."""
    tables: dict[str, dict[str, str]] = {}
    if project.memo("tables", lambda: _tables(project)):
        return tables
    folders = project.existing("db/migrate")
    paths = [path for folder in folders for path in project.view.walk(folder, ".rb")]
    for path in sorted(paths, key=lambda path: path.rpartition("/")[2]):
        forwards = re.split(r"def (?:self\.)?down\b", project.text(path))[0]
        _, *parts = _RUBY_TABLE.split(forwards)
        tables.update(zip(parts[::2], map(_ruby_columns, parts[1::2]), strict=True))
        for change, table, name, other in re.findall(_CHANGE, forwards):
            columns = tables.get(table, {})
            old = columns.pop(name, None)
            if change in ("add", "change"):
                columns[name] = _TYPES.get(other, other)
            elif change == "rename" and old:
                columns[other] = old
    return tables


def _ruby_columns(body: str) -> dict[str, str]:
    columns = {"id": "integer"}
    body = re.split(r"(?m)^\s*end\b", body)[0]
    for kind, name, rest in _RUBY_COLUMN.findall(body):
        if kind in ("references", "belongs_to"):
            columns[f"{name}_id"] = "integer"
        elif kind not in _NOT_COLUMNS:
            if kind in ("column", "virtual") and (
                given := re.search(r"""["':](\w+)""", rest.replace("type: ", ""))
            ):
                kind = given[1]
            columns[name] = "array" if "array: true" in rest else _TYPES.get(kind, kind)
    if ".timestamps" in body:
        columns |= {"created_at": "datetime", "updated_at": "datetime"}
    return columns


def _sql_columns(body: str) -> dict[str, str]:
    columns = {}
    for match in re.finditer(_SQL_COLUMN, re.split(r"(?m);\s*$", body)[0]):
        name, kind, rest = match[1], match[2].lower(), match[3]
        if name.isupper() and name.lower() in _NOT_COLUMNS:
            continue
        if kind == "tinyint" and rest.startswith("(1)"):
            kind = "boolean"
        columns[name] = "array" if "[]" in rest.partition("DEFAULT")[0] else _TYPES.get(kind, kind)
    return columns
