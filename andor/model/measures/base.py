"""What every cost measure supplies. A new one needs only a ``name`` and :meth:`join`."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypeAlias

from andor.model.attributes import Attributes, Links, Node
from andor.model.listings import Listing, below_in
from andor.support.errors import ProblemError
from andor.support.numbers import add, check_positive, multiply, snapped
from andor.support.walks import children_first
from andor.support.wording import link_name

Valued: TypeAlias = Sequence[tuple[Attributes, Any]]  # (link attributes, the child's value)


class CostMeasure:
    """How a node's cost follows from its children's."""

    name: str
    is_numeric = True  # costs add up along a path, and 0 can stand for a missing h
    is_recursive = True  # each node has a cost of its own, which follows from its children's
    may_loop = False  # a solution is a policy, which may come back to a node
    never_falls = False  # no parent is cheaper than its child, given costs >= 0 and factors >= 1
    pays_whole_runs = False  # a rule that makes several costs as much for one
    factor: str | None = None  # the link attribute that multiplies a part's cost
    quantity: str | None = "count"  # and the one that multiplies how many of it are used
    in_doubles: Literal["sum", "max"] | None = None  # how the kernel may work out join itself
    has_shopping_list = True  # else the goals of a solution are mostly outcomes
    remark = ""  # for a printed result
    caption = "cost {}"  # for a picture

    # Named, not imported, since the solvers stand on the model.
    solver = "andor.reduction.solve:solve_recursive"
    enumerator = "andor.questions.enumeration:cheapest_first"

    @property
    def public(self) -> Any:
        """The measure as a user gives it."""
        return self.name

    @property
    def unknown(self) -> Any:
        """The value of an open tip without an h, while no cost is negative."""
        return 0

    def join(self, children: Valued) -> Any:
        """Return what an AND node pays for its children."""
        raise NotImplementedError

    def own_cost(self, attributes: Attributes) -> Any:
        """Return what a node costs apart from its links. A rule holds its cost for one unit."""
        if self.pays_whole_runs and "makes" in attributes and "parts" in attributes:
            return snapped(
                multiply(check_positive(attributes["makes"], "makes"), attributes["cost"])
            )
        return attributes["cost"]

    def value(self, attributes: Attributes, children: Valued) -> Any:
        """Return a node's cost, from its links in the solution."""
        cost = self.own_cost(attributes)
        if not children:
            return cost
        if attributes["kind"] == "and":
            return add(cost, self.join(children))
        [(link, value)] = children
        return add(cost, add(link["weight"], value))

    def values(
        self, listing: Listing, start: Node, tips: Mapping[Node, Any] | None = None
    ) -> dict[Node, Any]:
        """Return each node's cost in an acyclic solution, or in a base with valued ``tips``."""
        values = dict(tips or {})
        for node in children_first(start, below_in(listing)):
            if node not in values:
                attributes, links = listing[node]
                children = [(link, values[child]) for child, link in links.items()]
                values[node] = self.value(attributes, children)
        return values

    def cost(self, listing: Listing, start: Node) -> Any:
        """Return the cost of an acyclic solution."""
        return self.values(listing, start)[start]

    def quantities(self, listing: Listing, start: Node) -> dict[Node, Any]:
        """Return how many of each node an acyclic solution uses, parents first."""
        order = list(children_first(start, below_in(listing)))[::-1]
        if self.quantity is None:
            return dict.fromkeys(order, 1)
        used: dict[Node, Any] = dict.fromkeys(order, 0) | {start: 1}
        for node in order:
            attributes, links = listing[node]
            used[node] = snapped(used[node])
            for child, link in links.items():
                each = link.get(self.quantity, 1) if attributes["kind"] == "and" else 1
                used[child] = add(used[child], multiply(each, used[node]))
        return used

    def merge_parts(
        self, node: Node, child: Node, link: Attributes, twin: Attributes
    ) -> Attributes:
        """Make one link of two that lead from an AND node to the same child."""
        raise ProblemError(
            f"{link_name(node, child)} is there twice under an AND node; give one link a count"
        )

    def check_links(self, node: Node, links: Links, is_and: bool) -> Links:
        """Refuse links that mean nothing under this measure, and return those that count."""
        return links
