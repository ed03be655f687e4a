"""YAML as the tree of `tree.py`. It is apart so that reading JSON imports no YAML parser."""

from speclint.model.source import Source
from speclint.skills import yaml
from speclint.skills.evals.tree import MAX_DEPTH, InvalidError, Node, too_large


def parse_yaml(source: Source) -> Node:
    try:
        return _converted(yaml.load(source.whole()), 0)
    except yaml.YamlError as error:
        message = f"not valid YAML: {error.problem}"
        advice = "Mend the syntax: no runner can load the file until then"
        raise InvalidError(error.span, message, advice) from None


def _converted(node: yaml.Node, depth: int) -> Node:
    if depth > MAX_DEPTH:
        raise too_large(node.span.source)
    if node.style == "list":
        return Node([_converted(item, depth + 1) for item in node.items], node.span)
    if node.style == "map":
        fields = {key.value: _converted(value, depth + 1) for key, value in node.entries}
        return Node(fields, node.span)
    return Node(node.value, node.span)
