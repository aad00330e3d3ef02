"""What the nodes of a picture are called."""

from collections.abc import Mapping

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
