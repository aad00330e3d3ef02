"""The errors that bad input and limits raise."""

from andor.support.wording import quote


class ProblemError(ValueError):
    """Bad input. The message names the node, link or line.

    ``advice`` is the name and the value of an argument that would mend it. It is kept apart from
    the ``cause``, so that the command line can spell it as an option.
    """

    def __init__(self, message: str, advice: tuple[str, object] | None = None) -> None:
        super().__init__(message)
        self.advice = advice

    @property
    def cause(self) -> str:
        """The message without the advice."""
        return str(self.args[0])

    def __str__(self) -> str:
        if self.advice is None:
            return self.cause
        name, value = self.advice
        return f"{self.cause}; pass {name}={value!r}"


class NegativeCost(ProblemError):
    """A path search met a negative weight or cost."""


class LimitError(ProblemError, TimeoutError):
    """A limit ended a call that has no partial answer. ``reason`` names the limit."""

    def __init__(self, message: str, reason: str = "time_limit") -> None:
        super().__init__(message)
        self.reason = reason


def limit_error(call: str, reason: str) -> LimitError:
    """Build the error for a call that a limit ended."""
    hint = "; the problem may be infinite" if reason == "max_memory" else ""
    return LimitError(f"{call} reached its {reason} before it had the whole answer{hint}", reason)


def check_function(value: object, what: str, of: str = "", required: bool = False) -> None:
    """Refuse a callback that cannot be called. None is no callback, unless one is required."""
    if not callable(value) and (required or value is not None):
        raise ProblemError(f"{what} must be a function{of and ' of '}{of}, not {quote(value)}")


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
