"""``andor plan``."""

from pathlib import Path
from typing import Annotated, Any

import attrs

import andor
from andor.cli.inputs import find_node, read_question, refuse
from andor.cli.options import Asked, Json, option, switch
from andor.cli.pictures import check_picture, is_stepper, write_picture
from andor.cli.reports import json_text
from andor.cli.terminal import STATUSES, Watch, complain, say
from andor.formats.files import at, check_extension, extension_of
from andor.formats.names import Names
from andor.formats.numerals import number_in
from andor.formats.registry import FORMATS, TABLES
from andor.formats.tables.amounts import read_amounts
from andor.formats.tables.plans import write_plan
from andor.model.attributes import Node
from andor.results.plans import Plan
from andor.support.errors import ProblemError
from andor.support.numbers import add, check_at_least, number_text, snapped
from andor.support.wording import quote, some


def _repeatable(metavar: str, help: str) -> Any:
    return option(metavar, f"{help} Repeatable.", action="append")


def plan(
    asked: Asked,
    want: Annotated[
        list[str] | None, _repeatable("ITEM=N|FILE", "What to end with; else one of the start.")
    ] = None,
    stock: Annotated[list[str] | None, _repeatable("ITEM=N|FILE", "What is at hand.")] = None,
    price: Annotated[list[str] | None, _repeatable("ITEM=N", "In place of the file's.")] = None,
    steady: Annotated[bool, switch("Let runs be fractions, and loops be turning.")] = False,
    out: Annotated[Path | None, option("FILE", "Write a .csv, .tsv or .xlsx.", type=Path)] = None,
    draw: Annotated[
        Path | None, option("OUT", "Draw to .svg, .png, .pdf or .dot.", type=Path)
    ] = None,
    as_json: Json = False,
) -> int:
    """Fill an order: what to buy, the steps, and what is left over."""
    refuse(asked, "goal", "is not for plan; pass --stock or --price")
    with at(asked.file):
        check_extension(asked.file, FORMATS)
    _check_outputs(out, draw, [asked.file, *map(Path, [*(want or ()), *(stock or ())])])
    question = read_question(asked, needs_start=False)
    graph, names = question.problem, Names(question.problem)
    if not want and graph.graph.get("start") is None:
        raise ProblemError(f"{asked.file}: there is no one product; pass --want ITEM=N")
    order: dict[str, Any] = {
        "want": _amounts(want, "--want", names, asked) if want else None,
        "stock": _amounts(stock or [], "--stock", names, asked),
        "prices": _amounts(price or [], "--price", names, asked),
    }
    with Watch() as watch:
        limits: dict[str, Any] = {"time_limit": asked.time_limit, "progress": watch}
        found = andor.plan(graph, whole=not steady, **order | limits | question.arguments)
    say(json_text(_report(found)) if as_json else found)
    if out is not None:
        write_plan(found, out)
    if draw is not None:
        write_picture(found, draw)
    return STATUSES[found.status]


def _check_outputs(out: Path | None, draw: Path | None, inputs: list[Path]) -> None:
    check_picture(draw)
    if is_stepper(draw):
        raise ProblemError(f"{draw}: a plan has no search to step through; draw it to .svg")
    if out is not None:
        with at(out):
            check_extension(out, TABLES)
            if not out.parent.is_dir():
                raise ProblemError("there is no such folder")
            if out.resolve() in map(Path.resolve, inputs):
                raise ProblemError("the plan would overwrite its own input; choose another name")


def _amounts(texts: list[str], flag: str, names: Names, asked: Asked) -> dict[Node, Any]:
    """Read each ``ITEM=N`` or table. Amounts of one item add up."""
    amounts: dict[Node, Any] = {}
    for text in texts:
        for item, amount in _pairs(text, flag, names, asked):
            if flag == "--price" and item in amounts:
                raise ProblemError(f"--price names {quote(item)} twice")
            amounts[item] = snapped(add(amounts.get(item, 0), amount))
    return amounts


def _pairs(text: str, flag: str, names: Names, asked: Asked) -> list[tuple[Node, Any]]:
    if flag == "--want" and text in names.nodes:
        return [(text, 1)]
    if flag != "--price" and extension_of(text) in TABLES:
        with at(flag):
            rows = read_amounts(text, asked.encoding).items()
            pairs = [(names.find(name, "the item", flag == "--stock"), n) for name, n in rows]
        if unused := [item for item, _ in pairs if item not in names.nodes]:
            complain(f"{text}: no rule has {some(unused, 10, quote)}")
        return [(item, amount) for item, amount in pairs if item in names.nodes]
    name, equals, number = text.rpartition("=")
    if not equals:
        if flag != "--want":
            raise ProblemError(f"{flag} takes ITEM=N, not {quote(text)}")
        name, number = text, "1"
    what = f"{flag} {quote(name)}"
    return [(find_node(names, name, flag), check_at_least(number_in(number, what), 0, what))]


def _report(found: Plan) -> dict[str, Any]:
    def listed(amounts: dict[Node, Any]) -> list[dict[str, Any]]:
        return [{"node": item, "quantity": amount} for item, amount in amounts.items()]

    is_rounded = not isinstance(found.cost, (int, float))
    report = {name: getattr(found, name) for name in ("status", "cost", "optimal", "assumes")}
    report |= {"exact_cost": number_text(found.cost) if is_rounded else None}
    report |= {"lower_bound": found.lower_bound, "reason": found.reason}
    report |= {key: listed(getattr(found, key)) for key in ("shopping_list", "leftovers", "short")}
    report["steps"] = [
        attrs.asdict(step, recurse=False)
        | {"takes": listed(step.takes), "gives": listed(step.gives)}
        for step in found.steps
    ]
    return report
