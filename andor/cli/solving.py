"""``andor solve`` and ``andor compare``."""

from collections.abc import Iterator
from functools import partial
from inspect import signature
from itertools import islice
from pathlib import Path
from typing import Annotated, Any

import andor
from andor.cli.inputs import Question, read_question
from andor.cli.options import (
    Asked,
    Heuristic,
    Json,
    MaxExpansions,
    SearchOptions,
    Texts,
    option,
    positive,
    repeatable,
    search_options,
    switch,
)
from andor.cli.pictures import NO_STEPS, draw_result, drawing, is_stepper
from andor.cli.reports import explanation_report, json_text, result_report, summary
from andor.cli.scenarios import solve_all
from andor.cli.terminal import STATUSES, Watch, complain, say
from andor.comparison import SEARCHES, Search, has_and_nodes, search_named
from andor.formats.files import extension_of
from andor.results.result import Result
from andor.support.errors import ProblemError
from andor.support.numbers import number_text
from andor.support.wording import nearest, printable, quote

_MOST_HINTS = 3


def solve(
    asked: Asked,
    algorithm: Annotated[
        str, option("NAME", f"One of: {', '.join(SEARCHES)}.", "--algorithm", "-a")
    ] = "solve",
    options: SearchOptions = None,
    top: Annotated[int | None, option("K", "The K cheapest solutions.", type=positive)] = None,
    trace: Annotated[bool, switch("Print each step of the search.")] = False,
    draw: Annotated[
        Path | None, drawing("Draw to .svg, .png, .pdf, .tex, .dot; steps to .html.")
    ] = None,
    as_json: Json = False,
    h: Heuristic = None,
    max_expansions: MaxExpansions = None,
) -> int:
    """Find the cheapest solution, or say why there is none."""
    search = search_named(algorithm)
    given = _given(options, [search], h=h, max_expansions=max_expansions)
    traced = trace or is_stepper(draw)
    if extension_of(asked.file) == ".scen" and asked.query is None:
        if top is not None or traced or draw is not None:
            raise ProblemError("--top, --trace and --draw take one query of a .scen; pass --query")
        return solve_all(asked, search, given, as_json)
    if top is not None and (search is not andor.solve or traced):
        raise ProblemError("--top has a search of its own, and takes no --algorithm or trace")
    question = read_question(asked)
    if top is None:
        with Watch() as watch:
            if "on_solution" in signature(search).parameters and not as_json:
                given["on_solution"] = partial(_say_improvement, watch)
            results = [question.ask(search, **given, trace=traced, progress=watch)]
        if trace and results[0].trace is None:
            complain(NO_STEPS)
        if not as_json:
            if trace and results[0].trace is not None:
                say(results[0].trace.table() + "\n")
            say(results[0])
    else:
        results = list(_cheapest(question, top, given, quiet=as_json))
    report = result_report(results[0]) if as_json else {}
    if top is not None and as_json:
        report["solutions"] = [result_report(result) for result in results if result]
        report["reason"] = results[-1].reason
    if results[0].status == "unsolvable" and _is_route(question):
        # Every two-way road would be a circular rule, and every junction a thing to supply.
        if not as_json:
            say(f"No path leads from {printable(results[0].start)} to a goal.")
    elif results[0].status == "unsolvable":
        why = question.ask(andor.explain)
        report["explanation"] = explanation_report(why)
        if not as_json:
            say("\n".join([*str(why).splitlines()[1:], *_hints(question, why.dead_ends)]))
    if draw is not None:
        numbered = "{}" in draw.name
        for number, result in enumerate([each for each in results if each] or results, 1):
            if numbered or number == 1:
                draw_result(question, result, draw.with_name(draw.name.replace("{}", str(number))))
    if as_json:
        say(json_text(report))
    return STATUSES[results[0].status]


def _say_improvement(watch: Watch, result: Result) -> None:
    watch.show("")
    say(f"Cost {number_text(result.cost)} at expansion {result.stats.expanded:,}")


def _is_route(question: Question) -> bool:
    """Say whether the question is how to get from one place to another."""
    if question.grid is not None:
        return True
    return "goal" in question.arguments and not has_and_nodes(question.problem)


def _given(texts: Texts, searches: list[Search], **more: Any) -> dict[str, Any]:
    return search_options(texts, searches) | {k: v for k, v in more.items() if v is not None}


def _cheapest(question: Question, top: int, given: dict[str, Any], quiet: bool) -> Iterator[Result]:
    """Yield up to ``top`` solutions, printing each as it is found; or else why there is none."""
    number = 0
    with Watch() as watch:
        found = question.ask(andor.solutions, **given, progress=watch)
        for number, result in enumerate(islice(found, top), 1):
            watch.show("")
            if not quiet:
                heading = f"Solution {number}" if result else "The list was cut short"
                say(f"\n{heading}\n{result}".removeprefix("\n" if number == 1 else ""))
            yield result
            if not result:
                return
            if watch.interrupted:
                complain("interrupted; there may be more solutions")
                return
        if not number:
            result = question.ask(andor.solve, **given, progress=watch)
            if not quiet:
                say(result)
            yield result
        elif number < top and not quiet:
            say("\nThere are no more solutions.")


def _hints(question: Question, dead_ends: list[Any]) -> Iterator[str]:
    """Name the node that each of the first dead ends may be a misspelling of."""
    dead = set(dead_ends)
    names = [node for node in question.problem if isinstance(node, str) and node not in dead]
    for node in dead_ends[:_MOST_HINTS]:
        if isinstance(node, str) and (meant := nearest(node, names, cutoff=0.75)) is not None:
            yield f"By {quote(node)}, did you mean {quote(meant)}?"


def compare(
    asked: Asked,
    algorithms: Annotated[
        Texts, repeatable("NAMES", "Searches, with commas between.", "--algorithm", "-a")
    ] = None,
    options: SearchOptions = None,
    as_json: Json = False,
    h: Heuristic = None,
    max_expansions: MaxExpansions = None,
) -> int:
    """Run several searches on one problem, for a table of cost, nodes expanded and time."""
    searches = [search_named(name) for each in algorithms or () for name in each.split(",")]
    given = _given(options, searches, h=h, max_expansions=max_expansions)
    table = read_question(asked).watch(andor.compare, algorithms=searches or None, **given)
    say(json_text({name: summary(each) for name, each in table.items()}) if as_json else table)
    return min(STATUSES[result.status] for result in table.values())
