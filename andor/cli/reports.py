"""Answers as JSON."""

import json
import math
import sys
from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from typing import Any

import attrs

from andor.formats.node_link import node_link_data
from andor.model.attributes import Node
from andor.model.measures import measure_of
from andor.results.explanations import Explanation
from andor.results.plans import Plan
from andor.results.result import Result
from andor.results.verdicts import Verdict
from andor.support.numbers import number_text, to_float


def json_text(report: dict[str, Any]) -> str:
    """Return a report as one line of strict JSON."""
    digits = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)  # an exact cost can be any length
    try:
        return json.dumps(_plain(report), allow_nan=False, check_circular=False)
    finally:
        sys.set_int_max_str_digits(digits)


def _plain(value: Any) -> Any:
    """Return what JSON can hold: infinity is null, and an exact number is the nearest one."""
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, dict):
        return {str(key): _plain(each) for key, each in value.items()}
    if isinstance(value, (list, tuple)):
        return [_plain(each) for each in value]
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Fraction) or (isinstance(value, Decimal) and value.is_finite()):
        nearest = to_float(value)
        return int(value) if value == int(value) or math.isinf(nearest) else nearest
    return str(value)


def cost_report(cost: Any) -> dict[str, Any]:
    """Return a cost, with its text if JSON would round it."""
    is_rounded = isinstance(cost, (Fraction, Decimal))
    return {"cost": cost, "exact_cost": number_text(cost) if is_rounded else None}


def _claim(answer: Result | Plan) -> dict[str, Any]:
    return {
        "status": answer.status,
        **cost_report(answer.cost),
        "optimal": answer.optimal,
        "assumes": answer.assumes,
        "lower_bound": answer.lower_bound,
        "reason": answer.reason,
    }


def _amounts(amounts: Mapping[Node, Any]) -> list[dict[str, Any]]:
    return [{"node": node, "quantity": amount} for node, amount in amounts.items()]


def summary(result: Result) -> dict[str, Any]:
    """Return the facts of a result that take no room."""
    return _claim(result) | {
        "measure": measure_of(result.measure).name,
        "algorithm": result.algorithm,
        "stats": attrs.asdict(result.stats, filter=attrs.filters.exclude("best_cost")),
    }


def result_report(result: Result) -> dict[str, Any]:
    """Return all that ``solve --json`` says of a result."""
    report = summary(result) | {
        "path": result.path,
        "shopping_list": _amounts(result.shopping_list),
        "dead_ends": result.dead_ends,
        "solution": None if result.solution is None else node_link_data(result.solution),
    }
    if result.trace is not None:
        report["trace"] = [step.row() for step in result.trace]
    return report


def plan_report(plan: Plan) -> dict[str, Any]:
    """Return all that ``plan --json`` says."""
    return _claim(plan) | {
        "shopping_list": _amounts(plan.shopping_list),
        "leftovers": _amounts(plan.leftovers),
        "short": _amounts(plan.short),
        "steps": [
            attrs.asdict(step, recurse=False)
            | {"takes": _amounts(step.takes), "gives": _amounts(step.gives)}
            for step in plan.steps
        ],
    }


def explanation_report(explanation: Explanation) -> dict[str, Any]:
    """Return an explanation, whose ``text`` has the smallest fixes."""
    return {
        "status": explanation.status,
        "dead_ends": explanation.dead_ends,
        "cycles": explanation.cycles,
        "text": str(explanation),
    }


def verdict_report(verdict: Verdict) -> dict[str, Any]:
    """Return a verdict, less the graph of its counterexample."""
    example = verdict.counterexample
    without_graph = attrs.filters.exclude("graph")
    return {
        "status": verdict.status,
        "holds": verdict.holds,
        "message": verdict.message,
        "violations": verdict.violations,
        "counterexample": example and attrs.asdict(example, recurse=False, filter=without_graph),
    }
