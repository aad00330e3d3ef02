"""What ``plan`` returns."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Any

import attrs

from andor.model.attributes import Node
from andor.model.graphs import AndOrGraph
from andor.model.notebook import Pictured
from andor.results.result import Status
from andor.support.limits import Stats
from andor.support.numbers import INF, Number, add, number_text, to_float
from andor.support.wording import printable, some

_MOST_NAMES = 10
_REASONS = {
    "cases": "its loops have too many cases to try without a time_limit",
    "precision": "its numbers are too far apart for the solver",
    "progress": "the search was interrupted",
    "unexpanded": "an unexpanded node of the graph could matter",
}


@attrs.frozen
class Request:
    """What a plan was asked for. ``stock`` includes the problem's own."""

    want: dict[Node, Number]
    stock: dict[Node, Number]
    prices: dict[Node, Number]
    whole: bool
    without: frozenset[Node]


@attrs.frozen
class PlanStep:
    """Some runs of a rule for ``item``, one after another, and what they take, give and cost.

    ``node`` is the rule's node in the problem; for a goal or a plain link, that is the item.
    """

    item: Node
    label: Any
    runs: Number
    takes: dict[Node, Number]
    gives: dict[Node, Number]
    cost: Number
    tools: tuple[Node, ...] = ()
    node: Node = None

    @property
    def is_purchase(self) -> bool:
        """Whether it needs nothing."""
        return not (self.takes or self.tools)


@attrs.define(eq=False, repr=False)
class Plan(Pictured):
    """The steps that fill an order. It is truthy when there are such.

    ``status``, ``reason``, ``optimal``, ``lower_bound`` and ``assumes`` are as in a
    :class:`Result`. ``leftovers`` is all that remains beyond the order, with tools and unused
    stock. ``short`` is more stock with which an unsolvable order could be filled.
    """

    status: Status
    request: Request
    cost: Any = INF
    optimal: bool = False
    lower_bound: Any = 0
    reason: str | None = None
    assumes: tuple[str, ...] = ()
    steps: list[PlanStep] = attrs.Factory(list)
    shopping_list: dict[Node, Number] = attrs.Factory(dict)
    leftovers: dict[Node, Number] = attrs.Factory(dict)
    short: dict[Node, Number] = attrs.Factory(dict)
    stats: Stats = attrs.Factory(Stats)

    @property
    def solved(self) -> bool:
        """Whether the order is filled."""
        return self.status == "solved"

    def __bool__(self) -> bool:
        return self.solved

    def table(self) -> list[dict[str, Any]]:
        """Return a row for each step, as for a DataFrame or a spreadsheet."""
        return [
            {
                "step": number,
                "action": "buy" if step.is_purchase else "make",
                "item": step.item,
                "quantity": step.gives[step.item],
                "label": step.label,
                "runs": step.runs,
                "takes": _listed(step.takes),
                "also": _listed(_by_products(step)),
                "tools": ", ".join(map(printable, step.tools)),
                "cost": step.cost,
            }
            for number, step in enumerate(self.steps, 1)
        ]

    def headline(self) -> str:
        """Return the outcome in a line."""
        wanted = some(self.request.want.items(), _MOST_NAMES, _counted) or "nothing"
        wanted += "" if self.request.whole else ", in a steady state"
        proviso = f" if {' and '.join(self.assumes)}" if self.assumes else ""
        if self.status == "unsolvable":
            return f"No plan gives {wanted}"
        notes = [f"Stopped without a plan for {wanted}"]
        if self.solved:
            proof = f"optimal{proviso}" if self.optimal else "not proved optimal"
            notes = [f"Plan for {wanted}: cost {_figure(self.cost)}, {proof}"]
        if self.reason is not None:
            notes.append(_REASONS.get(self.reason, f"{self.reason} was reached"))
        if self.lower_bound and not self.optimal:
            notes.append(f"lower bound {_figure(self.lower_bound)}{proviso}")
        return "; ".join(notes)

    def as_graph(self) -> AndOrGraph:
        """Return the plan's totals as a graph to draw: each ``label`` has an item's amounts."""
        graph = AndOrGraph()
        rules: dict[Any, list[PlanStep]] = {}
        for step in reversed(self.steps):
            rules.setdefault((step.item, step.node, step.label, *step.takes), []).append(step)
        graph.add_nodes_from([*self.request.want, *self.short])
        totals: dict[str, dict[Node, Number]] = {"buy": {}, "make": {}, "by-product": {}}
        for step in map(_total, rules.values()):
            _add_to(totals["by-product"], _by_products(step))
            _add_to(
                totals["buy" if step.is_purchase else "make"], {step.item: step.gives[step.item]}
            )
            name = [] if step.label is None else [printable(step.label)]
            if not step.is_purchase or step.runs != step.gives[step.item]:
                name.append(_runs(step))
            label = ", ".join(name) or None
            graph.add_rule(step.item, step.takes, step.cost, label, tools=step.tools or None)
        totals = {"want": self.request.want, "stock": self.request.stock, **totals}
        graph.add_nodes_from(totals["by-product"])
        totals |= {"left over": self.leftovers, "short": self.short}
        for node, attributes in graph.nodes(data=True):
            if notes := [
                f"{word} {_figure(of[node])}" for word, of in totals.items() if node in of
            ]:
                attributes["label"] = "\n".join([str(node), ", ".join(notes)])
                attributes["goal"] = not graph.succ[node] and node not in self.short and self.solved
        return graph

    def __str__(self) -> str:
        purchases = [step for step in self.steps if step.is_purchase]
        made = [step for step in self.steps if not step.is_purchase]
        sections = {
            "Short of": map(_counted, self.short.items()),
            "Buy": map(_step_text, purchases),
            "Steps": (f"{number}. {_step_text(step)}" for number, step in enumerate(made, 1)),
            "Left over": map(_counted, self.leftovers.items()),
        }
        lines = [self.headline()]
        for title, entries in sections.items():
            if indented := [f"  {entry}" for entry in entries]:
                lines += [f"{title}:", *indented]
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"<{self.headline()}>"


def _figure(number: Any) -> str:
    """Write a number for people, to whom 3274/67 says little."""
    if isinstance(number, Fraction) and number.denominator > 12 and to_float(number) < INF:
        return f"{float(number):.10g}"
    return number_text(number)


def _counted(entry: tuple[Node, Number]) -> str:
    return f"{_figure(entry[1])} x {printable(entry[0])}"


def _listed(amounts: Mapping[Node, Number]) -> str:
    return ", ".join(map(_counted, amounts.items()))


def _by_products(step: PlanStep) -> dict[Node, Number]:
    return {item: amount for item, amount in step.gives.items() if item != step.item}


def _runs(step: PlanStep) -> str:
    return f"{_figure(step.runs)} {'pack' if step.is_purchase else 'run'}{'s' * (step.runs != 1)}"


def _step_text(step: PlanStep) -> str:
    text = _counted((step.item, step.gives[step.item]))
    text += f" from {_listed(step.takes)}" if step.takes else ""
    return f"{text} ({notes})" if (notes := "; ".join(_notes(step))) else text


def _notes(step: PlanStep) -> Iterator[str]:
    if step.label is not None:
        yield printable(step.label)
    if step.runs != step.gives[step.item]:
        yield _runs(step)
    if step.tools:
        yield f"with {', '.join(map(printable, step.tools))}"
    if len(step.gives) > 1:
        yield f"also gives {_listed(_by_products(step))}"
    if step.cost:
        yield f"cost {_figure(step.cost)}"


def _add_to(total: dict[Node, Number], more: Mapping[Node, Number]) -> None:
    for item, amount in more.items():
        total[item] = add(total.get(item, 0), amount)


def _total(steps: list[PlanStep]) -> PlanStep:
    """Return the steps of one rule as one."""
    total = attrs.evolve(steps[0], runs=0, takes={}, gives={}, cost=0)
    for step in steps:
        _add_to(total.takes, step.takes)
        _add_to(total.gives, step.gives)
        total = attrs.evolve(
            total, runs=add(total.runs, step.runs), cost=add(total.cost, step.cost)
        )
    return total
