"""The errors that bad input and limits raise."""

from andor.support.wording import quote


class ProblemError(ValueError):
    """Bad input. The message names the node, link or line."""


class NegativeCost(ProblemError):
    """A path search met a negative weight or cost."""


class LimitError(ProblemError, TimeoutError):
    """A limit ended a call that has no partial answer. ``reason`` names the limit."""

    def __init__(self, message: str, reason: str = "time_limit") -> None:
        super().__init__(message)
        self.reason = reason


def check_hashable(node: object, place: str = "node") -> None:
    """Refuse a value that cannot be a node."""
    if node is None:
        raise ProblemError(f"{place} is None, which cannot be a node")
    try:
        hash(node)
    except TypeError:
        raise ProblemError(
            f"{place} {quote(node)} is not hashable; use a tuple or a frozenset"
        ) from None
