"""What a check returns: whether a property holds, and if not, what shows it."""

from collections.abc import Mapping
from typing import Any, Literal

import attrs

from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph
from andor.model.notebook import Pictured


@attrs.frozen(eq=False)
class Counterexample:
    """Where a property fails: at ``node``, or on its link to ``child``.

    ``h`` is the estimate there and ``true_cost`` the most that it may be: the node's cheapest
    cost, or for consistency the cost through the link with h at its end. Where a solution is
    judged, ``cost`` is that solution's and ``true_cost`` the best. ``graph`` is the link, path or
    solution graph that shows the fault, with the usual attributes and its own ``start``; ``path``
    lists its nodes where it is a path. ``step`` is an index into a trace. What does not apply
    is None.
    """

    node: Node
    child: Node = None
    h: Any = None
    true_cost: Any = None
    path: list[Node] | None = attrs.field(default=None, repr=False)
    graph: AndOrGraph | None = attrs.field(default=None, repr=False)
    cost: Any = None
    step: int | None = None
    true_cost_words: str | None = attrs.field(default=None, repr=False)  # if it is no true cost


@attrs.frozen(eq=False, repr=False)
class Verdict(Pictured):
    """The outcome of a check. It is truthy only when the property is proved.

    ``holds`` is None where the check could not decide, as when it saw only part of the space.
    ``counterexample`` is the worst of the ``violations`` that were found. The verdict on a run has
    one of its own for each of its ``theorems``; a theorem whose precondition fails is not
    ``applicable``.
    """

    holds: bool | None
    message: str
    counterexample: Counterexample | None = None
    violations: int = 0
    applicable: bool = True
    theorems: Mapping[str, "Verdict"] = attrs.Factory(dict)

    @property
    def status(self) -> Literal["held", "violated", "undecided", "not applicable"]:
        """The outcome in a word."""
        if self.holds is None:
            return "undecided" if self.applicable else "not applicable"
        return "held" if self.holds else "violated"

    def __bool__(self) -> bool:
        return self.holds is True

    def __str__(self) -> str:
        return self.message

    def __repr__(self) -> str:
        # pytest prints this for a bare `assert verdict`.
        headline = self.message.partition("\n")[0]
        return f"<Verdict {self.holds}: {headline}>"
