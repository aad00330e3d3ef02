"""What the nodes of a picture are called."""

from collections.abc import Callable, Mapping

from andor.drawing.reading import Entries
from andor.drawing.scene import Style, users_node
from andor.model.attributes import Attributes, Node
from andor.model.rules import RuleNode
from andor.support.errors import ProblemError
from andor.support.wording import suggest


def name_of(node: Node, attributes: Attributes, style: Style) -> object:
    """Return what the user wants a node to be called."""
    node = users_node(node)
    labels = style.get("labels")
    name: object = None
    if isinstance(labels, str):
        name = attributes.get(labels)
    elif isinstance(labels, Mapping):
        name = labels.get(node)
    elif labels is not None and not isinstance(node, RuleNode):
        name = labels(node)
    if name is None:
        return repr(node) if isinstance(node, str) and not node.strip() else node
    return name


def check_labels(entries: Entries, style: Style) -> None:
    """Refuse ``labels`` if it names an attribute that no node has."""
    labels = style.get("labels")
    if isinstance(labels, str) and entries:
        if not any(labels in attributes for attributes, _ in entries.values()):
            known = {key: None for attributes, _ in entries.values() for key in attributes}
            raise ProblemError(
                f"no node has the attribute labels={labels!r}{suggest(labels, known)}"
            )


def told_apart(
    names: Mapping[Node, list[str]], lines_of: Callable[[str], list[str]], style: Style
) -> dict[Node, list[str]]:
    """Return new lines for the nodes that print alike, such as 1 and "1": a repr, or a number."""
    if style.get("labels") is not None:
        return {}
    alike: dict[tuple[str, ...], list[Node]] = {}
    for node, name in names.items():
        alike.setdefault(tuple(name), []).append(node)
    renamed: dict[Node, list[str]] = {}
    for lines, nodes in alike.items():
        if len(nodes) > 1:
            others = {node: lines_of(repr(node)) for node in nodes}
            if len(set(map(tuple, others.values()))) < len(nodes):
                others = {node: [*lines, f"({number})"] for number, node in enumerate(nodes, 1)}
            renamed |= others
    return renamed
