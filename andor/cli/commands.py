"""The table of commands."""

from typing import Annotated

import typer

from andor.cli import pictures, questions, solving
from andor.cli.options import option, takes_asked
from andor.cli.terminal import say

# Plain help keeps Rich from being imported.
app = typer.Typer(
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        from andor.kernel import COMPILED

        say(f"andor {version('andor-search')}, {'compiled' if COMPILED else 'not compiled'}")
        raise typer.Exit


@app.callback()
def _andor(
    _: Annotated[
        bool, option(None, "Show the version.", "--version", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Solve, check and draw AND-OR graphs and state spaces.

    Exit status: 0 solved or holds, 1 unsolvable or violated, 2 bad input, 3 stopped.
    """


for command in (
    solving.solve,
    questions.check,
    pictures.draw,
    solving.compare,
    questions.explain,
    questions.sets,
    questions.count,
):
    app.command()(takes_asked(command))
app.command()(pictures.demo)
