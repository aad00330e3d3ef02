"""The TOML file that people type by hand. It mirrors the builders of AndOrGraph."""

import re
import tomllib
from typing import Any

from andor.formats.files import MAX_NESTING, Source, at, too_deep
from andor.formats.names import known_keys, tidy
from andor.formats.numerals import number_in
from andor.model.graphs import AndOrGraph
from andor.support.errors import ProblemError
from andor.support.numbers import check_at_least, number_text
from andor.support.wording import quote, suggest

_SECTIONS = ("start", "measure", "goals", "stock", "rules", "or", "and", "h")
_RULE_KEYS = ("solves", "needs", "cost", "label", "makes", "also", "tools", "min_runs", "max_runs")
_LINK_KEYS = ("weight", "label", "count", "p")
# tomllib takes quadratic time over the parts of one dotted key.
_LONG_KEY = re.compile(
    rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{MAX_NESTING}}}"""
)


def read(source: Source) -> tuple[AndOrGraph, bool]:
    """Build the graph that a TOML text describes."""
    sections = known_keys(_parse(source.text()), _SECTIONS, "the file")
    graph = AndOrGraph()
    for node, children in _table(sections.get("or", {}), "[or]").items():
        with at(f"[or] {quote(node)}"):
            graph.add_or(node, _children(children, "weight"))
    for node, children in _table(sections.get("and", {}), "[and]").items():
        with at(f"[and] {quote(node)}"):
            graph.add_and(node, _children(children, "count"))
    rules = sections.get("rules", [])
    for number, rule in enumerate(rules if isinstance(rules, list) else [rules], 1):
        with at(f"rule {number}"):
            _add_rule(graph, rule)
    _add_goals(graph, sections.get("goals", []))
    if not graph:
        raise ProblemError("the file has no rules, goals, [or] or [and]")
    for key in "h", "stock":
        for node, value in _table(sections.get(key, {}), f"[{key}]").items():
            place = f"[{key}] {quote(node)}"
            if node not in graph:
                raise ProblemError(f"{place} is not in the graph{suggest(node, graph)}")
            number = _number(value, place)
            graph.nodes[node][key] = number if key == "h" else check_at_least(number, 0, place)
    if "start" in sections:
        graph.graph["start"] = _name(sections["start"], "start")
    if "measure" in sections:
        graph.graph["measure"] = sections["measure"]
    for key in "start", "measure", "goals":
        # A key typed below [or] names a node, however it was meant.
        unused = key in graph and not graph.pred[key] and key != graph.graph.get("start")
        if unused and key not in sections and _is_setting(key, sections):
            raise ProblemError(f"move {key!r} above the first [...] line, or it names a node")
    return graph, True


def _is_setting(key: str, sections: dict[str, Any]) -> bool:
    values = [sections.get(name, {}).get(key) for name in ("or", "and")]
    return any(value is not None if key == "goals" else type(value) is str for value in values)


def _parse(text: str) -> dict[str, Any]:
    if _LONG_KEY.search(text):
        raise too_deep()
    try:
        return tomllib.loads(text)
    except ValueError as error:
        raise ProblemError(f"not valid TOML: {error}") from None


def _add_rule(graph: AndOrGraph, table: Any) -> None:
    # A key typed below [[rules]] belongs to that rule, however it was meant.
    for key in table if isinstance(table, dict) else ():
        if key in _SECTIONS:
            raise ProblemError(f"move {key!r} above the first [[rules]], or it is part of a rule")
    rule = known_keys(table, _RULE_KEYS, "it")
    if "solves" not in rule:
        raise ProblemError("it needs 'solves', the problem that it solves")
    graph.add_rule(
        _name(rule["solves"], "solves"),
        _children(rule.get("needs", []), "count"),
        _number(rule.get("cost", 0), "cost"),
        _name(rule["label"], "label") if rule.get("label", "") != "" else None,
        _number(rule.get("makes", 1), "makes"),
        also=_by_products(rule["also"]) if "also" in rule else None,
        tools=_names(rule["tools"], "a tool") if "tools" in rule else None,
        **{key: _number(rule[key], key) for key in ("min_runs", "max_runs") if key in rule},
    )


def _by_products(also: Any) -> list[str] | dict[str, Any]:
    if not isinstance(also, dict):
        return _names(also, "a by-product")
    return {item: _number(n, f"also {quote(item)}") for item, n in _table(also, "also").items()}


def _add_goals(graph: AndOrGraph, goals: Any) -> None:
    if isinstance(goals, dict):
        prices = _table(goals, "goals")
    else:
        prices = dict.fromkeys(_names(goals, "a goal"), 0)
    for node, price in prices.items():
        with at(f"goal {quote(node)}"):
            graph.add_goal(node, _number(price, "its cost"))


def _children(children: Any, number: str) -> list[str] | dict[str, Any]:
    if not isinstance(children, dict):
        return _names(children, "a child")
    links = {}
    for child, given in _table(children, "the list of children").items():
        link = given if isinstance(given, dict) else {number: given}
        links[child] = {
            key: _name(value, key) if key == "label" else _number(value, f"{quote(child)}: {key}")
            for key, value in known_keys(link, _LINK_KEYS, f"the link to {quote(child)}").items()
        }
        if number == "weight" and (extra := links[child].keys() & {"count", "p"}):
            raise ProblemError(f"the link to {quote(child)}: only an AND node's has {min(extra)}")
    return links


def _table(table: Any, what: str) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise ProblemError(f"{what} must be a table of names, not {quote(table)}")
    found = {}
    for key, value in table.items():
        name = _name(key, f"a name in {what}")
        if name in found:
            raise ProblemError(f"{what} has {quote(name)} twice")
        found[name] = value
    return found


def _names(names: Any, what: str) -> list[str]:
    return [_name(name, what) for name in (names if isinstance(names, list) else [names])]


def _name(name: Any, what: str) -> str:
    # The key in `7 = ...` is a string, so the value in `start = 7` must be the same one.
    if type(name) is int:
        return number_text(name)
    if type(name) is not str or not name.strip():
        raise ProblemError(f"{what} must be a name in quotes, not {quote(name)}")
    return tidy(name)


def _number(value: Any, what: str) -> Any:
    if type(value) not in (int, float, str):
        hint = "; a name with a dot in it needs quotes" if isinstance(value, dict) else ""
        raise ProblemError(f"{what} must be a number, not {quote(value)}{hint}")
    return number_in(value, what)
