"""The measures that have a name: sum, max, expected and shared."""

from math import isclose
from typing import Any

from andor.model.attributes import Attributes, Links, Node
from andor.model.listings import Listing
from andor.model.measures.base import CostMeasure, Valued
from andor.support.errors import ProblemError
from andor.support.numbers import add, as_number, divide, exceeds, multiply, to_float
from andor.support.wording import link_name, quote


class Sum(CostMeasure):
    """Every use of a part is paid for."""

    name = "sum"
    never_falls = True
    factor: str = "count"
    in_doubles = "sum"

    def join(self, children: Valued) -> Any:
        total = 0
        for link, value in children:
            term = add(link["weight"], value)
            total = add(total, multiply(link[self.factor], term) if self.factor in link else term)
        return total


class Max(CostMeasure):
    """The worst case, or the critical path."""

    name = "max"
    never_falls = pays_whole_runs = True
    in_doubles = "max"
    caption = "cost {} (measure max)"
    has_shopping_list = False

    def join(self, children: Valued) -> Any:
        return max([add(link["weight"], value) for link, value in children])


class Expected(Sum):
    """An AND node is a chance, and its links are outcomes with a probability ``p``."""

    name = "expected"
    may_loop = True
    never_falls = has_shopping_list = False
    factor = quantity = "p"
    caption = "expected cost {}"
    solver = "andor.expected.solve:solve_expected"

    def merge_parts(
        self, node: Node, child: Node, link: Attributes, twin: Attributes
    ) -> Attributes:
        for each in (link, twin):
            _check_outcome(node, child, each)
        if not (link["p"] and twin["p"]):
            return link if link["p"] else twin
        p, weight = add(link["p"], twin["p"]), link["weight"]
        if weight != twin["weight"]:
            weight = divide(self.join([(link, 0), (twin, 0)]), p)
        return link | {"p": min(p, 1) if not exceeds(p, 1) else p, "weight": weight}

    def check_links(self, node: Node, links: Links, is_and: bool) -> Links:
        if not is_and:
            if is_chance(links):
                raise ProblemError(
                    f"node {quote(node)} is an OR node, but its links have probabilities p; "
                    "a chance node needs kind='and'"
                )
            return links
        total = 0
        for child, link in links.items():
            _check_outcome(node, child, link)
            total = add(total, link["p"])
        if links and (exceeds(total, 1) or exceeds(1, total)):
            raise ProblemError(f"node {quote(node)}: its probabilities sum to {total}, not to 1")
        return {c: link for c, link in links.items() if link["p"]}


def _check_outcome(node: Node, child: Node, link: Attributes) -> None:
    if "p" not in link:
        raise ProblemError(f"{link_name(node, child)} needs a probability p for expected cost")
    if link.get("count", 1) != 1:
        raise ProblemError(
            f"{link_name(node, child)} has a count, or its rule a makes, but under expected cost "
            "an outcome happens once; leave it out, or use the measure 'sum'"
        )


class Shared(CostMeasure):
    """Each node and link of a solution is paid once, however many parents use it."""

    name = "shared"
    is_recursive = False
    pays_whole_runs = True
    quantity = None
    remark = ": each part is paid once, and counts are ignored"
    caption = "cost {}, each part paid once"
    solver = "andor.shared.solve:solve_shared"
    enumerator = "andor.shared.solve:shared_solutions"

    def cost(self, listing: Listing, start: Node) -> Any:
        total = 0
        for attributes, links in listing.values():
            total = add(total, self.own_cost(attributes))
            for link in links.values():
                total = add(total, link["weight"])
        return total


class Unstated(Sum):
    """The sum, where nobody named a measure, so that a probability may be a mistake."""

    def check_links(self, node: Node, links: Links, is_and: bool) -> Links:
        chances = [child for child, link in links.items() if "p" in link]
        if chances and (is_and or is_chance(links)):
            raise ProblemError(
                f"{link_name(node, chances[0])} has a probability p, but no measure is stated "
                "(a chance node has kind='and', and other measures ignore p)",
                advice=("measure", "expected"),
            )
        return links


def is_chance(links: Links) -> bool:
    """Say whether links out of an OR node look like outcomes, and not merely have a ``p``."""
    chances = [to_float(as_number(link["p"]) or 0) for link in links.values() if "p" in link]
    return len(chances) > 1 and isclose(sum(chances), 1)


UNSTATED = Unstated()
