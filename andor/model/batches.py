"""Callbacks that are dear: asked about many nodes at once, and about none of them twice."""

from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from typing import Any

import attrs

from andor.model.attributes import Node
from andor.support.errors import ProblemError
from andor.support.numbers import check_whole
from andor.support.wording import quote


@attrs.frozen
class Batched:
    """A function of up to ``size`` nodes, which can be called as a function of one."""

    function: Callable[[list[Node]], Iterable[Any]]
    size: int

    def __call__(self, node: Node) -> Any:
        return self.ask([node])[0]

    def ask(self, nodes: Sequence[Node]) -> list[Any]:
        """Return an answer for each of at most ``size`` nodes."""
        given = self.function(list(nodes))
        is_series = isinstance(given, Iterable) and not isinstance(given, (str, Mapping, Set))
        answers = list(given) if is_series else []
        if len(answers) != len(nodes):
            raise ProblemError(
                f"a batched function must return a list with an answer for each node; asked about "
                f"{len(nodes)}, it gave {len(answers) if is_series else quote(given)}"
            )
        return answers


def batched(function: Callable[[list[Node]], Iterable[Any]], size: int) -> Batched:
    """Make a callback of a function from a list of at most ``size`` nodes to a list of answers.

    :func:`anytime` fills the batches. The other searches ask about one node at a time.

    >>> import andor
    >>> halves = andor.batched(lambda ns: [[andor.Rule([n // 2], cost=1)] for n in ns], 32)
    >>> andor.solve(andor.Reduction(8, halves, is_goal=1)).cost
    3
    """
    if not callable(function):
        raise ProblemError(f"batched takes a function of a list of nodes, not {quote(function)}")
    return Batched(function, check_whole(size, 1, "size"))


class Answers(dict[Node, Any]):
    """What a callback has said of each node. Looking up another node asks it."""

    def __init__(self, callback: Callable[[Node], Any]) -> None:
        self.callback = callback
        self.size = callback.size if isinstance(callback, Batched) else 1

    def __missing__(self, node: Node) -> Any:
        answer = self[node] = self.callback(node)
        return answer

    def fetch(self, nodes: Iterable[Node], keep: Callable[[Any], Any] = lambda x: x) -> None:
        """Ask about those nodes that are new, in full batches, and store ``keep(answer)``."""
        new = [node for node in dict.fromkeys(nodes) if node not in self]
        for at in range(0, len(new), self.size):
            batch, ask = new[at : at + self.size], self.callback
            answers = ask.ask(batch) if isinstance(ask, Batched) else map(ask, batch)
            self.update(zip(batch, map(keep, answers), strict=True))
