"""The public calls: a thing becomes DOT, a file, or what a notebook shows."""

import html
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import TypeAlias, Unpack, overload

import attrs
import graphviz

from andor.drawing.dot import Figure
from andor.drawing.figures import figure_of, plain_figure
from andor.drawing.layout import laid_out
from andor.drawing.renderer import TIME_LIMIT, MissingRendererError, graphviz_json, run_graphviz
from andor.drawing.replay import Replay
from andor.drawing.scene import Style, check_style
from andor.drawing.stepper import stepper_page
from andor.drawing.svg import centred
from andor.drawing.tikz import tikz_of, without_backslashes
from andor.results.plans import Plan
from andor.results.result import Result
from andor.results.trace import Step, Trace
from andor.support.errors import ProblemError
from andor.support.limits import Budget
from andor.support.wording import quote, suggest
from andor.support.writing import replace_file

PathLike: TypeAlias = str | os.PathLike[str]

_EXTENSIONS = (".svg", ".png", ".pdf", ".tex", ".dot", ".gv", ".html")
_PNG_DPI = 144
_MOST_PIXELS = 20e6


@attrs.frozen(repr=False)
class Picture:
    """What a notebook shows. ``text`` is an SVG image, or for a trace an HTML page."""

    text: str
    is_page: bool = False

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        if not self.is_page:
            return {"image/svg+xml": self.text}
        frame = 'sandbox="allow-scripts" style="width:100%;height:620px;border:1px solid #d5dae0"'
        return {"text/html": f'<iframe {frame} srcdoc="{html.escape(self.text)}"></iframe>'}

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return "<Picture, which a notebook shows; give draw a path to write a file>"


def to_graphviz(thing: object, **style: Unpack[Style]) -> graphviz.Digraph:
    """Return a picture as a graph that any Graphviz can lay out. It needs no renderer.

    DOT has no arcs, so here an AND node is a box that says "AND". The things and the options are
    those of :func:`draw`.

    >>> import andor
    >>> graph = andor.AndOrGraph(start="tea")
    >>> graph.add_and("tea", ["water", "leaves"])
    >>> andor.to_graphviz(graph).source.count("->")
    2
    """
    thing, style = _as_drawn(thing, style, "dot")
    return thing if isinstance(thing, graphviz.Digraph) else plain_figure(thing, style)


@overload
def draw(
    thing: object, path: None = None, *, time_limit: float | None = ..., **style: Unpack[Style]
) -> Picture: ...
@overload
def draw(
    thing: object, path: PathLike, *, time_limit: float | None = ..., **style: Unpack[Style]
) -> None: ...
def draw(
    thing: object,
    path: PathLike | None = None,
    *,
    time_limit: float | None = TIME_LIMIT,
    **style: Unpack[Style],
) -> Picture | None:
    """Write a picture as .svg, .png, .pdf, .tex or .dot, or a trace as an .html page.

    A thing is a graph, problem, result, solution base, traversal tree, trace, step, explanation,
    verdict, plan or ``graphviz.Digraph``. Without a path, return what a notebook shows.

    ``show`` is "graph", "solution" or "tree": a result within what was explored, alone, or as its
    traversal tree. ``within`` is the graph to mark it in instead. ``labels`` names the nodes: a
    function, a mapping or an attribute name. ``status`` labels them solved, unsolvable or open.
    ``title`` replaces the caption, ``legend`` adds one, and ``direction`` is "TB", "LR", "BT" or
    "RL". Past ``max_nodes``, the picture shows the solution and its surroundings, and says what it
    left out. ``engine``, ``graph_attr``, ``node_attr`` and ``edge_attr`` go to Graphviz; the last
    two may be functions of a node and of a link's two ends.

    ``notation`` is "arcs", "gates" or "egraph"; by default, that of the problem's file. ``pos``
    fixes the nodes' places: a mapping to (x, y), or an attribute name. A .tex file is TikZ, whose
    labels are text, or with ``math`` LaTeX as given.

    Raises :class:`MissingRendererError` if there is no Graphviz, and ``TimeoutError`` if it takes
    more than ``time_limit`` seconds. A call that fails leaves an existing file as it was.
    """
    format = format_of(path) if path is not None else "html" if isinstance(thing, Trace) else "svg"
    thing, style = _as_drawn(thing, style, format)
    content = _content(thing, format, style, Budget(time_limit))
    if path is None:
        return Picture(content.decode(), format == "html")
    replace_file(path, content)
    return None


def mimebundle(thing: object) -> dict[str, str]:
    """Return what a notebook shows of a thing: its picture, or text that says why there is none."""
    try:
        return draw(thing)._repr_mimebundle_()
    except (MissingRendererError, ProblemError) as error:
        return {"text/plain": f"{thing}\n(No picture: {error}.)"}


def format_of(path: PathLike) -> str:
    """Return the format that a picture's name asks for, or refuse the name."""
    if not isinstance(path, (str, os.PathLike)):
        raise ProblemError(f"path must be a file name, not {quote(path)}")
    extension = Path(path).suffix.lower()
    if extension not in _EXTENSIONS:
        raise ProblemError(
            f"cannot draw {quote(os.fspath(path))}: the name must end in one of "
            + ", ".join(_EXTENSIONS)
            + suggest(extension, _EXTENSIONS)
        )
    return "dot" if extension == ".gv" else extension[1:]


def _as_drawn(thing: object, style: Style, format: str) -> tuple[object, Style]:
    """Check the options. A plan is drawn as the graph of its totals."""
    check_style(style)
    if style.get("math") and format != "tex":
        raise ProblemError("math=True needs LaTeX to set the labels; draw to a .tex file")
    if not isinstance(thing, Plan):
        return thing, style
    own: Style = {"labels": "label", "title": thing.headline()}
    return thing.as_graph(), own | style


def _content(thing: object, format: str, style: Style, budget: Budget) -> bytes:
    if format == "html":
        return _page(thing, style, budget)
    if isinstance(thing, (graphviz.Digraph, graphviz.Graph, graphviz.Source)):
        return _render(thing.source, format, style.get("engine") or thing.engine, budget)
    if format == "dot":
        return str(plain_figure(thing, style).source).encode()
    return _finish(figure_of(thing, style, budget), format, budget)


def _page(thing: object, style: Style, budget: Budget) -> bytes:
    trace = thing.trace if isinstance(thing, (Result, Step)) else thing
    if not isinstance(trace, Trace):
        raise ProblemError(
            "an .html page steps through a trace; search with trace=True, and draw result.trace"
        )
    replay = Replay(trace, style)
    bare = attrs.evolve(
        replay.scene, style=style | {"title": "", "legend": False}, left_out="", is_step=False
    )
    return stepper_page(replay, _finish(laid_out(bare, budget), "svg", budget).decode()).encode()


def _finish(figure: Figure, format: str, budget: Budget) -> bytes:
    dot = figure.dot
    if format == "png":
        corner = figure.size / 72 + (1 + 1j)
        dpi = min(_PNG_DPI, (_MOST_PIXELS / (corner.real * corner.imag)) ** 0.5)
        dot.graph_attr.setdefault("dpi", f"{dpi:.0f}")
    if format != "svg":
        return _render(dot.source, format, "nop2", budget, figure.scene.lettering.sources)
    svg, end, rest = run_graphviz(dot.source, "svg json", "nop2", budget).partition(b"</svg>\n")
    return centred((svg + end).decode(), json.loads(rest, strict=False)).encode()


def _render(
    source: str, format: str, engine: str, budget: Budget, latex: Mapping[str, str] | None = None
) -> bytes:
    if format == "dot":
        return source.encode()
    if format != "tex":
        return run_graphviz(source, format, engine, budget)
    drawing = graphviz_json(without_backslashes(source), "json", engine, budget)
    return tikz_of(drawing, latex or {}).encode()
