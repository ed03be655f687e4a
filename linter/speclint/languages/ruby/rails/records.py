"""ActiveRecord models: their columns and associations, and what each method reads."""

from functools import partial

from tree_sitter import Node

from speclint.languages.ruby.rails.code import AppCode
from speclint.languages.ruby.rails.literals import children, descendants, static, strings, text
from speclint.languages.ruby.rails.outline import ClassOutline, Macro
from speclint.languages.ruby.rails.schema import columns_of
from speclint.model.rails import Association, Model, Reads

_BASES = ("ActiveRecord::Base", "ApplicationRecord")
_ASSOCIATIONS = {
    "belongs_to": False,
    "has_one": False,
    "has_many": True,
    "has_and_belongs_to_many": True,
}
# Readers that well-known gems add, with the column that each looks at.
_GEM_READERS = {
    "confirmed?": "confirmed_at",
    "deleted?": "deleted_at",
    "discarded?": "discarded_at",
    "access_locked?": "locked_at",
    "invitation_accepted?": "invitation_accepted_at",
    "pending_reconfirmation?": "unconfirmed_email",
    "valid_password?": "encrypted_password",
    "authenticate": "password_digest",
}
_READERS: dict[str, Reads] = {
    **dict.fromkeys(("store_accessor", "alias_attribute"), "attribute"),
    **dict.fromkeys(("attr_reader", "attr_accessor", "delegate", "alias_method"), "unknown"),
    **dict.fromkeys(("has_one_attached", "has_many_attached", "has_rich_text"), "unknown"),
}
_MACROS = frozenset({*_ASSOCIATIONS, *_READERS, "enum"})
_ROW_READERS = frozenset({"attributes", "read_attribute", "[]", "slice", "values_at"})


def read_model(code: AppCode, definition: ClassOutline) -> Model | None:
    lineage = code.lineage(definition)
    classes = [cls for cls in lineage if cls.node.type == "class"]
    if not classes or not classes[-1].superclass.endswith(_BASES):
        return None
    macros = [macro for cls in reversed(lineage) for macro in cls.calls(_MACROS)]
    associations = {
        name: _association(code, name, macro)
        for macro in macros
        if macro.name in _ASSOCIATIONS
        for name in strings(macro.args[:1])
    }
    enums = {name: values for macro in macros for name, values in _enums(macro).items()}
    columns = next(
        filter(None, (columns_of(code.project, t) for t in _tables(code, classes))), None
    )
    methods = {name: node for cls in reversed(lineage) for name, node in cls.methods.items()}
    declared: dict[str, Reads] = {}
    for macro in macros:
        if macro.name in _READERS:
            declared |= dict.fromkeys(strings(macro.args), _READERS[macro.name])
    model = Model(definition.name, columns, associations, enums, frozenset(methods), _nothing)
    return model._replace(reads=partial(_reads, model, methods, declared, ()))


def _nothing(name: str) -> Reads:
    return "unknown"


def _association(code: AppCode, name: str, macro: Macro) -> Association:
    many = _ASSOCIATIONS[macro.name]
    source = next(iter(strings(macro.options.get("source"))), name)
    implied = code.words.camelize(code.words.singularize(source) if many else source)
    named = next(iter(strings(macro.options.get("class_name"))), implied)
    return Association(many, named, macro.name == "belongs_to")


def _enums(macro: Macro) -> dict[str, list[str]]:
    if macro.name != "enum":
        return {}
    if names := strings(macro.args[:1]):
        written = {names[0]: macro.args[1] if len(macro.args) > 1 else macro.options}
    else:
        written = macro.options
    return {
        name: strings(list(values)) if isinstance(values, list | dict) else []
        for name, values in written.items()
        if isinstance(name, str) and not name.startswith("_")
    }


def _tables(code: AppCode, classes: list[ClassOutline]) -> list[str]:
    """Returns the names that the table may have. A subclass shares its topmost parent's table."""
    for cls in classes:
        if written := cls.constants.get("self.table_name"):
            return strings(static(written))
    tables = []
    for cls in reversed(classes):
        path = code.words.pluralize(code.words.underscore(cls.name))
        tables += [path.replace("/", "_"), path.rpartition("/")[2]]
    return tables


def _reads(
    model: Model,
    methods: dict[str, Node],
    declared: dict[str, Reads],
    seen: tuple[str, ...],
    name: str,
) -> Reads:
    if name in methods and name not in seen:
        return _method_reads(model, methods, declared, (*seen, name))
    if name in model.associations:
        return "association"
    if name in declared:
        return declared[name]
    bare = name.removesuffix("?")
    states = (value for values in model.enums.values() for value in values)
    if name.endswith("?") and any(f"_{value}_" in f"_{bare}_" for value in states):
        return "attribute"
    if name in _ROW_READERS or bare in model.enums:
        return "attribute"
    if model.columns is not None:
        return "attribute" if _GEM_READERS.get(name, bare) in model.columns else "unknown"
    return "attribute" if name in _GEM_READERS else "unlisted"


def _method_reads(
    model: Model, methods: dict[str, Node], declared: dict[str, Reads], seen: tuple[str, ...]
) -> Reads:
    """Returns what the last method in `seen` reads: `attribute` only if it reads nothing else."""
    method = methods[seen[-1]]
    body = method.child_by_field_name("body")
    local = {
        text(parameter.child_by_field_name("name") or parameter)
        for parameter in children(method.child_by_field_name("parameters"))
    }
    found: set[Reads] = set()
    for node in descendants(body) if body else ():
        parent = node.parent
        if node.type == "assignment":
            local.add(text(node.child_by_field_name("left")))
        elif node.type == "instance_variable":
            found.add("unknown")
        elif node.type == "constant" and not text(node).isupper():
            found.add("unknown" if text(node) not in ("Time", "Date", "DateTime") else "attribute")
        elif node.type in ("identifier", "super") and text(node) not in local and parent:
            receiver = parent.child_by_field_name("receiver")
            if parent.child_by_field_name("method") != node or text(receiver) in ("", "self"):
                name = seen[-1] if node.type == "super" else text(node)
                found.add(_reads(model, methods, declared, seen, name))
    if found == {"attribute"}:
        return "attribute"
    return "query" if found & {"association", "query"} else "unknown"
