"""A quick reading of node attributes that are in their usual form.

Anything else goes to the model, which alone knows what is allowed and how to refuse the rest.
"""

from typing import Any

from andor.kernel import buffers
from andor.kernel.flags import AND, GOAL, TIP
from andor.model.attributes import KIND_LOOKALIKES

_KIND, _GOAL, _COST, _UNEXPANDED, _PARTS, _LOOKALIKE = range(6)
_ROLES = {
    "kind": _KIND,
    "goal": _GOAL,
    "cost": _COST,
    "unexpanded": _UNEXPANDED,
    "parts": _PARTS,
    **dict.fromkeys(KIND_LOOKALIKES, _LOOKALIKE),
}


class Reader:
    """Holds the flags, cost and parts of the node that it read last."""

    def __init__(self) -> None:
        self.flags = 0
        self.cost: Any = 0
        self.parts: Any = None

    def read(self, attributes: dict[str, Any]) -> bool:
        """Read a node's attributes, and say whether they were all in their usual form."""
        self.flags = 0
        self.cost = 0
        self.parts = None
        usual = True
        for key, value in attributes.items():
            known = _ROLES.get(key)
            if known is None:
                continue
            role: int = known
            if role == _KIND:
                if type(value) is not str:
                    usual = False
                elif value == "and":
                    self.flags |= AND
                elif value != "or":
                    usual = False
            elif role == _COST:
                self.cost = value
                cost = buffers.plain(value)
                usual = usual and cost == cost
            elif role == _PARTS:
                self.parts = value
            elif role == _LOOKALIKE:
                if isinstance(value, str) and "and" in value.lower():
                    usual = False
            elif value is True:
                self.flags |= GOAL if role == _GOAL else TIP
            elif value is not False:
                usual = False
        return usual
