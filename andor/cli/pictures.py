"""``andor draw`` and ``andor demo``, and the pictures of other commands."""

from argparse import ArgumentTypeError
from pathlib import Path
from typing import Annotated, Any

import andor
from andor.cli.inputs import Question, read_question
from andor.cli.options import Asked, Declaration, argument, option, output_path, switch
from andor.cli.terminal import STATUSES, YES, complain, say
from andor.results.result import Result
from andor.support.errors import ProblemError
from andor.support.wording import printable, quote, suggest

NO_STEPS = "this search has no steps to show; choose a --measure or --algorithm that has"


def is_stepper(path: Path | None) -> bool:
    """Say whether a picture is the page that steps through a run."""
    return path is not None and path.suffix.lower() == ".html"


def picture_path(text: str) -> Path:
    """Refuse a picture that could not be written, before a long search and not after it."""
    from andor.drawing.output import format_of

    try:
        format_of(text)
    except ProblemError as error:
        raise ArgumentTypeError(error) from None
    return output_path(text)


def drawing(help: str) -> Declaration:
    """Declare the option that names a picture."""
    return option("OUT", help, type=picture_path)


def write_picture(thing: Any, path: Path, **looks: Any) -> None:
    """Draw a thing. Having no renderer is the user's to mend, like bad input."""
    try:
        andor.draw(thing, path, **looks)
    except ImportError as error:
        raise ProblemError(str(error)) from None


def draw_result(question: Question, result: Result, path: Path, **looks: Any) -> None:
    """Draw a result in the way that suits its problem and the kind of file."""
    if is_stepper(path) and result.trace is None:
        raise ProblemError(f"{path}: {NO_STEPS}")
    if question.grid is None or is_stepper(path):
        write_picture(result, path, **looks)
    else:
        write_picture(question.grid.picture(result), path)


def draw(
    asked: Asked,
    out: Annotated[
        Path, argument("OUT", "A .svg, .png, .pdf, .tex, .dot or .html.", type=picture_path)
    ],
    solution: Annotated[bool, switch("Solve, and mark the solution.")] = False,
    legend: Annotated[bool, switch("Add a legend.")] = False,
    direction: Annotated[str | None, option("WAY", "TB (top to bottom), LR, BT or RL.")] = None,
    notation: Annotated[str | None, option("NAME", "arcs, gates or egraph.")] = None,
    pos: Annotated[str | None, option("NAME", "The attribute with each node's x,y.")] = None,
    math: Annotated[bool, switch("In a .tex, labels are LaTeX.")] = False,
) -> int:
    """Draw a problem; to .html, the steps of its search."""
    given = {"legend": legend, "direction": direction, "notation": notation, "pos": pos}
    looks = {key: value for key, value in (given | {"math": math}).items() if value}
    searched = bool(solution or is_stepper(out) or asked.goal or asked.without or asked.query)
    question = read_question(asked, needs_start=searched)
    if looks and question.grid is not None and not is_stepper(out):
        raise ProblemError(f"--{next(iter(looks))} is not for the picture of a grid")
    if not searched:
        grid = question.grid
        write_picture(question.problem if grid is None else grid.picture(), out, **looks)
        return YES
    result = question.watch(andor.solve, trace=is_stepper(out))
    draw_result(question, result, out, **looks)
    return STATUSES[result.status]


def demo(
    name: Annotated[str | None, argument("NAME", "Which demo.", nargs="?")] = None,
    show_list: Annotated[bool, switch("List the demos.", "--list")] = False,
) -> int:
    """Solve a small bundled problem, print the plan, and write NAME.svg in this folder."""
    from andor.domains.demos import DEMOS

    if show_list:
        width = max(map(len, DEMOS))
        say("\n".join(f"{each:<{width}}  {DEMOS[each].summary}" for each in DEMOS))
        return YES
    spellings = {_letters(word): key for key in DEMOS for word in (key, DEMOS[key].domain or key)}
    chosen = next(iter(DEMOS)) if name is None else spellings.get(_letters(name))
    if chosen is None:
        hint = suggest(name, DEMOS, "the demos")
        raise ProblemError(f"there is no demo {quote(name)}{hint}")
    text, thing = DEMOS[chosen].show()
    say(text)
    path = Path(f"{chosen}.svg")
    try:
        andor.draw(thing, path, **DEMOS[chosen].style)
    except ImportError as error:
        path = path.with_suffix(".dot")
        andor.draw(thing, path, **DEMOS[chosen].style)
        complain(error)
    say(f"The picture is in {printable(path)}")
    return YES


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.lower()))
