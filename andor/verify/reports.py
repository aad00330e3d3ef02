"""Verdicts in words."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import Any, ParamSpec

from andor.model.attributes import Node
from andor.results.verdicts import Counterexample, Verdict
from andor.support.collector import collection_paused
from andor.verify.attempts import Attempt
from andor.verify.options import is_listed

P = ParamSpec("P")

_DOUBTS: dict[str | None, str] = {
    "unexpanded": "the graph has unexpanded nodes",
    "brute_force": "it takes brute force, and there are too many solution graphs",
    "endless": "a loop of negative expected cost leaves no cheapest policy",
    "paused": "the listing ended at a counterexample to h",
    "values": "the nodes can take too many values to try them all",
}


def doubt_text(reason: str | None) -> str:
    """Say why a check saw only part of what it needs."""
    return _DOUBTS.get(reason, f"{reason} was reached")


def undecided(reason: str | None, so_far: str = "") -> Verdict:
    """Build the verdict of a check that found no violation, and no proof."""
    return Verdict(None, f"undecided, since {doubt_text(reason)}" + (so_far and f": {so_far}"))


def unrefuted(doubt: str | None, message: str, note: str = "") -> Verdict:
    """Build the verdict of a check that found no violation in all that ``message`` counts."""
    return undecided(doubt, f"{message} seen{note}") if doubt else Verdict(True, message + note)


def violated(message: str, violations: int, node: Node, child: Node = None, **more: Any) -> Verdict:
    """Build the verdict of a check that found violations, with the worst as its counterexample."""
    return Verdict(False, message, Counterexample(node, child, **more), violations)


def within_limits(check: Callable[P, Verdict]) -> Callable[P, Verdict]:
    """Let a check that a limit interrupts end undecided."""

    @wraps(check)
    def limited(*args: P.args, **options: P.kwargs) -> Verdict:
        paused = collection_paused if args and is_listed(args[0]) else nullcontext()
        with paused, Attempt() as attempt:
            return check(*args, **options)
        return undecided(attempt.doubt)

    return limited


def counted(number: int, noun: str) -> str:
    """Return "1 node" or "2 nodes"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
