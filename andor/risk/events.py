"""Any problem as a circuit over its goals, which are a fault tree's basic events."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from fractions import Fraction
from typing import Any, TypeAlias
from weakref import WeakKeyDictionary

from andor.model.attributes import NEGATING, Node
from andor.model.exploration import Exploration
from andor.model.labeling import solved_nodes
from andor.model.listings import is_available, is_tip, usable_children
from andor.model.rules import RuleNode
from andor.model.views.forms import AnyProblem
from andor.model.views.view import View
from andor.risk.circuit import circuit_of
from andor.risk.diagrams import Diagrams
from andor.support.errors import LimitError, ProblemError
from andor.support.limits import Budget, Stop
from andor.support.numbers import Number, as_number
from andor.support.walks import components
from andor.support.wording import quote

Probabilities: TypeAlias = Mapping[Node, Number] | Callable[[Node], Number] | None

# Each problem's latest diagrams serve the next question, if its circuit is still the same.
_LATEST: WeakKeyDictionary[Any, Diagrams] = WeakKeyDictionary()


class Events:
    """The goals below a start, in ``goals``, and the ``diagrams`` of when they solve it."""

    def __init__(self, problem: AnyProblem, view: View, probabilities: Probabilities) -> None:
        view.takes_negation = True
        self._view, self._probabilities = view, _checked(view, probabilities)
        check, retries = view.budget.check, view.measure.may_loop
        listing = self._listing = Exploration(view, [view.start]).expand_all()
        tips = [node for node, entry in view.budget.paced(listing.items()) if is_tip(entry[0])]
        hopeful: Any = listing
        if tips and not any(entry[0].get("connective") in NEGATING for entry in listing.values()):
            hopeful = solved_nodes(listing, retries, check, tips)
        needs: dict[Node, list[Node]] = {}
        self._elements: dict[Node, Node] = {}  # of each goal; a rule's is its problem

        def below(node: Node) -> list[Node]:
            attributes, links = listing[node]
            if attributes["goal"]:
                if is_available(attributes) and not attributes.get("always_holds"):
                    self._elements[node] = node.problem if isinstance(node, RuleNode) else node
            elif is_tip(attributes):
                raise ProblemError(
                    f"node {quote(node)} is unexpanded, and the answer depends on what is below it"
                )
            needs[node] = usable_children(attributes, links) if node in hopeful else []
            return needs[node]

        ordered = list(components([view.start], below, check))
        circuit = circuit_of(listing, needs, self._elements, ordered, retries, check)
        self.goals = circuit.elements
        self.diagrams = Diagrams(circuit)
        with suppress(TypeError):  # not every problem can be referred to weakly
            latest = _LATEST.get(problem)
            if latest is not None and latest.circuit == circuit:
                self.diagrams = latest
            _LATEST[problem] = self.diagrams

    def chances(self, budget: Budget) -> list[Any]:
        """Return the probability of each of the goals: all floats, or else all fractions."""
        holders: dict[Node, list[Node]] = {goal: [] for goal in self.goals}
        for node, goal in self._elements.items():
            holders[goal].append(node)
        if self._view.query.goal is None:
            self._refuse_strays(holders)
        chances: list[Any] = []
        for goal, nodes in holders.items():
            budget.check()
            stated = self._stated(goal, nodes)
            chance = as_number(stated)
            if chance is None or not 0 <= chance <= 1:
                raise ProblemError(
                    f"goal {quote(goal)}: probability must be from 0 to 1, not {quote(stated)}"
                )
            chances.append(chance)
        is_exact = bool(chances) and float not in map(type, chances)
        return list(map(Fraction if is_exact else float, chances))

    def _stated(self, goal: Node, nodes: list[Node]) -> Any:
        given = self._probabilities
        if callable(given):
            return given(goal)
        if given is not None:
            with suppress(KeyError):  # not get, which passes over a defaultdict's default
                return given[goal]
        places = [self._listing[n][0] for n in dict.fromkeys([goal, *nodes]) if n in self._listing]
        stated = [each["probability"] for each in places if each.get("probability") is not None]
        if len(stated) > 1 or (stated and len(nodes) > 1 and "probability" not in places[0]):
            raise ProblemError(
                f"the rules without parts of {quote(goal)} count as one goal; "
                "give the probability to that node alone"
            )
        if stated:
            return stated[0]
        raise ProblemError(
            f"goal {quote(goal)} has no probability"
            + (
                f": {places[0]['probability_error']}"
                if "probability_error" in places[0]
                else "; give it one, or in Python pass probabilities={...}"
            )
        )

    def _refuse_strays(self, goals: Mapping[Node, object]) -> None:
        """Refuse a probability that nothing would use."""
        for node, (attributes, _) in self._listing.items():
            if attributes.get("probability") is not None and not attributes["goal"]:
                is_priced = node in goals or any(
                    isinstance(child, RuleNode) and self._listing[child][0]["goal"]
                    for child in self._listing[node][1]
                )
                if is_available(attributes) and not is_priced:
                    raise ProblemError(
                        f"node {quote(node)} has a probability but is no goal; make it one, or "
                        "let it need a goal with that probability"
                    )


def _checked(view: View, probabilities: Any) -> Probabilities:
    if isinstance(probabilities, Mapping):
        for node in probabilities:
            view.require(node, "probabilities: node")
    elif probabilities is not None and not callable(probabilities):
        raise ProblemError(
            f"probabilities must be a mapping or a function of the goal, not {quote(probabilities)}"
        )
    return probabilities  # type: ignore[no-any-return]


@contextmanager
def whole_or_error(call: str) -> Iterator[None]:
    """Turn a limit that ends the work on a diagram into an error: it has no partial answer."""
    try:
        yield
    except Stop as stop:
        raise LimitError(
            f"{call} reached its {stop.reason} before its decision diagram was done", stop.reason
        ) from None
