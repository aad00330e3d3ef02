"""By-products, tools and run limits. They couple the subproblems, so only ``plan`` applies them."""

from collections.abc import Iterable, Mapping
from typing import Any

from andor.model.attributes import Attributes, Node
from andor.support.errors import ProblemError, check_hashable
from andor.support.naming import in_order
from andor.support.numbers import INF, check_at_least, check_positive
from andor.support.wording import quote

COUPLING = frozenset({"also", "tools", "min_runs", "max_runs", "by_product"})


def read_coupling(problem: Node, given: Mapping[str, Any]) -> Attributes:
    """Return those of a rule's by-products, tools and limits that say something, checked."""
    found: Attributes = {}
    rule = f"a rule for {quote(problem)}"
    also = given.get("also")
    if isinstance(also, Mapping):
        also = {item: check_positive(n, f"{rule}: also {quote(item)}") for item, n in also.items()}
        _items(also, f"{rule}: also")
    elif also is not None:
        items, also = _items(also, f"{rule}: also"), {}
        for item in items:
            also[item] = also.get(item, 0) + 1
    if also:
        found["also"] = also
    tools = given.get("tools")
    if isinstance(tools, Mapping) and any(count != 1 for count in tools.values()):
        raise ProblemError(f"{rule} needs one of each tool; list them, without counts")
    if tools is not None and (tools := tuple(dict.fromkeys(_items(tools, f"{rule}: tools")))):
        found["tools"] = tools
    least, most = (
        missing if given.get(name) is None else check_at_least(given[name], 0, f"{rule}: {name}")
        for name, missing in (("min_runs", 0), ("max_runs", INF))
    )
    if least > most or least == INF:
        raise ProblemError(f"{rule}: min_runs must be finite and at most max_runs, not {least}")
    if least:
        found["min_runs"] = least
    if most != INF:
        found["max_runs"] = most
    return found


def _items(items: Any, what: str) -> list[Node]:
    if isinstance(items, (str, bytes)) or not isinstance(items, Iterable):
        raise ProblemError(f"{what} must be a list of items, not {quote(items)}")
    listed = list(in_order(items))
    for item in listed:
        check_hashable(item, f"{what}: an item")
    return listed


def coupling_of(node: Node, attributes: Attributes) -> str | None:
    """Say what about a node only ``plan`` can apply, if anything."""
    if attributes.get("by_product") is True:
        return "is a by-product"
    if attributes["kind"] != "and" or COUPLING.isdisjoint(attributes):
        return None
    found = read_coupling(getattr(node, "problem", node), attributes)
    if found.get("min_runs", 0) <= 1:  # like a pack, of which one unit pays a share
        found.pop("min_runs", None)
    return f"has {' and '.join(map(repr, found))}" if found else None


def refuse_coupling(node: Node, attributes: Attributes) -> None:
    """Refuse a node that the price of one unit cannot do justice to."""
    if attributes["cost"] != INF and (fault := coupling_of(node, attributes)):
        raise ProblemError(
            f"{quote(node)} {fault}, so what one unit costs depends on the whole order; "
            "use plan, which applies by-products, tools and run limits"
        )


def is_plain_price(attributes: Attributes) -> bool:
    """Say whether a rule only buys its problem, in any amount."""
    is_bare = attributes.get("parts") == () and attributes.get("makes", 1) == 1
    return is_bare and coupling_of("a price", attributes) is None
