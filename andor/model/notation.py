"""What a graph says about how to present it, which its results inherit."""

from collections.abc import Mapping
from typing import Any

NOTATIONS = ("arcs", "gates", "egraph")


def presentation_of(attributes: Mapping[str, Any]) -> dict[str, Any]:
    """Pick out a graph's notation, and the mission time that its probabilities are for."""
    notation = attributes.get("notation")
    if not (isinstance(notation, str) and notation in NOTATIONS):  # the word has other uses
        return {}
    return {key: attributes[key] for key in ("notation", "mission_time") if key in attributes}
