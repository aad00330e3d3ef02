"""``andor plan``."""

from pathlib import Path
from typing import Annotated, Any

import andor
from andor.cli.inputs import find_node, likely_starts, read_question
from andor.cli.options import Asked, Json, Texts, option, output_path, repeatable, switch
from andor.cli.pictures import drawing, is_stepper, write_picture
from andor.cli.reports import json_text, plan_report
from andor.cli.terminal import STATUSES, complain, say
from andor.formats.files import at, check_extension, extension_of
from andor.formats.names import Names
from andor.formats.numerals import number_in
from andor.formats.registry import TABLES
from andor.formats.tables.amounts import read_amounts
from andor.formats.tables.plans import write_plan
from andor.model.attributes import Node
from andor.support.errors import ProblemError
from andor.support.numbers import add, check_at_least, snapped
from andor.support.wording import quote, some


def plan(
    asked: Asked,
    want: Annotated[
        Texts, repeatable("ITEM=N|FILE", "What to end with; else one of the start.")
    ] = None,
    stock: Annotated[Texts, repeatable("ITEM=N|FILE", "What is at hand.")] = None,
    price: Annotated[Texts, repeatable("ITEM=N", "In place of the file's.")] = None,
    steady: Annotated[bool, switch("Let runs be fractions, and loops be turning.")] = False,
    out: Annotated[
        Path | None, option("FILE", "Write a .csv, .tsv or .xlsx.", type=output_path)
    ] = None,
    draw: Annotated[Path | None, drawing("Draw to .svg, .png, .pdf or .dot.")] = None,
    as_json: Json = False,
) -> int:
    """Fill an order: what to buy, the steps, and what is left over."""
    asked.refuse("goal", "is not for plan; pass --stock or --price")
    if is_stepper(draw):
        raise ProblemError(f"{draw}: a plan has no search to step through; draw it to .svg")
    if out is not None:
        with at(out):
            check_extension(out, TABLES)
            inputs = [asked.file, *(want or ()), *(stock or ())]
            if any(out.resolve() == Path(each).resolve() for each in inputs):
                raise ProblemError("the plan would overwrite its own input; choose another name")
    question = read_question(asked, needs_start=False, takes_grid=False)
    graph, names = question.problem, Names(question.problem)
    if not want and graph.graph.get("start") is None:
        raise ProblemError(
            f"{asked.file}: there is no one product; pass --want ITEM=N{likely_starts(graph)}"
        )
    found = question.watch(
        andor.plan,
        want=_amounts(want, "--want", names, asked) if want else None,
        stock=_amounts(stock, "--stock", names, asked),
        prices=_amounts(price, "--price", names, asked),
        whole=not steady,
    )
    say(json_text(plan_report(found)) if as_json else found)
    if out is not None:
        write_plan(found, out)
    if draw is not None:
        write_picture(found, draw)
    return STATUSES[found.status]


def _amounts(texts: Texts, flag: str, names: Names, asked: Asked) -> dict[Node, Any]:
    """Read each ``ITEM=N`` or table. Amounts of one item add up."""
    amounts: dict[Node, Any] = {}
    for text in texts or ():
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
