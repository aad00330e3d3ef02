"""A finished picture as TikZ, from the drawing operations in Graphviz's JSON."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from andor.drawing.latex import CHARACTER_MACRO, as_given, as_text
from andor.drawing.lettering import STAND_IN, is_tall

_LONGEST_SIDE = 8000  # points; TeX's lengths end at twice this
_DASHES = {"solid": "", "dashed": "dash pattern=on 5bp off 2bp", "dotted": "dotted"}
_BACKSLASH = "\N{SET MINUS}"
_FLAGS = {2: r"\slshape ", 1: r"\bfseries "}  # the bits of Graphviz's fontchar

# LaTeX makes \@nodocument \relax at \begin{document}.
_OPENING = r"""% Compile this file alone, or \input it in a document that has \usepackage{tikz}.
\expandafter\ifx\csname @nodocument\endcsname\relax
  \def\andorbegin{}\def\andorend{}%
\else
  \def\andorbegin{\documentclass{article}\usepackage{amsmath,amssymb,tikz}%
    \begin{document}\setbox0\hbox\bgroup}%
  \def\andorend{\egroup\hoffset=-1in \voffset=-1in
    \ifdefined\pagewidth \pagewidth=\wd0 \pageheight=\ht0
    \else \pdfpagewidth=\wd0 \pdfpageheight=\ht0 \fi
    \shipout\box0 \end{document}}%
\fi
\andorbegin"""


def without_backslashes(source: str) -> str:
    """Return DOT with a stand-in for each backslash in its text, which Graphviz's JSON garbles."""
    return re.sub(r"\\(.)", lambda pair: _BACKSLASH if pair[1] == "\\" else pair[0], source)


def tikz_of(drawing: Any, sources: Mapping[str, str]) -> str:
    """Return the file. ``sources`` gives the LaTeX that replaces each stand-in."""
    left, bottom, right, top = map(float, drawing["bb"].split(","))
    scale = min(1, _LONGEST_SIDE / max(right - left, top - bottom, 1))
    writer = _Writer(sources, complex(left, bottom), scale)
    nodes, edges = drawing.get("objects", []), drawing.get("edges", [])
    parts = edges + nodes if drawing.get("outputorder") == "edgesfirst" else nodes + edges
    # The first three steps paint the page white, which paper is already.
    ground = drawing.get("_draw_", [])[0 if "bgcolor" in drawing else 3 :]
    steps = [ground]
    steps += [part.get(key, []) for part in parts for key in ("_draw_", "_tdraw_", "_hdraw_")]
    keys = ("_ldraw_", "_tldraw_", "_hldraw_")
    steps += [part.get(key, []) for part in [*nodes, *edges, drawing] for key in keys]
    body = [line for each in steps for line in writer.lines(each)]
    corners = writer.point([left - 4, bottom - 4]), writer.point([right + 4, top + 4])
    return "\n".join(
        [
            _OPENING,
            r"\begin{tikzpicture}[x=1bp, y=1bp, line join=round,",
            r"  words/.style={anchor=base, inner sep=0,",
            r"    font=\normalfont\sffamily\fontsize{10}{12}\selectfont}]",
            *[CHARACTER_MACRO] * any(r"\andorchar" in line for line in body),
            *(
                rf"\definecolor{{{name}}}{{HTML}}{{{code}}}"
                for code, name in writer.colours.items()
            ),
            r"\useasboundingbox {} rectangle {};".format(*corners),
            *body,
            "\\end{tikzpicture}%\n\\andorend\n",
        ]
    )


class _Writer:
    def __init__(self, sources: Mapping[str, str], origin: complex, scale: float) -> None:
        self._sources, self._origin, self._scale = sources, origin, scale
        self.colours: dict[str, str] = {}

    def point(self, at: list[float]) -> str:
        point = (complex(at[0], at[1]) - self._origin) * self._scale
        return f"({point.real:.1f},{point.imag:.1f})"

    def lines(self, steps: list[Any]) -> Iterator[str]:
        """Yield a command for each shape and text. The other steps set the pen and the font."""
        state: dict[str, Any] = {"width": 1.0, "dashes": "", "size": 14, "face": "", "flags": 0}
        for step in steps:
            op = step["op"]
            if op in "cC":
                state[op] = step.get("color") or step["stops"][0]["color"]
            elif op == "F":
                state |= {"size": step["size"], "face": step["face"]}
            elif op == "t":
                state["flags"] = step["fontchar"]
            elif op == "S" and (width := re.fullmatch(r"setlinewidth\((.*)\)", step["style"])):
                state["width"] = float(width[1])
            elif op == "S":
                state["dashes"] = _DASHES.get(step["style"], state["dashes"])
            elif op == "T" and step["text"].strip():
                yield self._text(step, state)
            elif op in "eEpPbBL":
                yield self._shape(step, state)

    def _paint(self, use: str, colour: str) -> list[str]:
        opacity = int(colour[7:] or "ff", 16) / 255
        if not opacity:
            return []
        name = self.colours.setdefault(colour[1:7].upper(), f"andor{len(self.colours)}")
        return [f"{use}={name}", *[f"{use} opacity={opacity:.2f}"] * (opacity < 1)]

    def _shape(self, step: Any, state: dict[str, Any]) -> str:
        op = step["op"]
        options = self._paint("draw", state.get("c", "#000000"))
        if options:
            options += [f"line width={state['width'] * self._scale:.2g}bp", state["dashes"]]
        if op in "EPB":
            options += self._paint("fill", state.get("C", "#000000"))
        if op in "eE":
            *centre, across, up = step["rect"]
            radii = f"{across * self._scale:.1f} and {up * self._scale:.1f}"
            path = f"{self.point(centre)} ellipse ({radii})"
        else:
            path, *rest = map(self.point, step["points"])
            if op in "bB":
                pieces = zip(rest[::3], rest[1::3], rest[2::3], strict=False)
                path += "".join("\n  .. controls {} and {} .. {}".format(*each) for each in pieces)
            else:
                path += "".join(f"\n  -- {each}" for each in rest) + " -- cycle" * (op != "L")
        return rf"\path[{', '.join(filter(None, options))}] {path};"

    def _text(self, step: Any, state: dict[str, Any]) -> str:
        x, y = step["pt"]
        x += step["width"] * {"l": 0.5, "c": 0, "r": -0.5}[step["align"]]
        typed = step["text"].replace(_BACKSLASH, "\\")
        y -= 0.6 * state["size"] * is_tall(self._sources.get(typed, ""))
        text = "".join(
            f"{{{as_given(self._sources[piece])}}}" if piece in self._sources else as_text(piece)
            for piece in STAND_IN.split(typed)
        )
        font = r"\ttfamily " * state["face"].startswith("Courier")
        font += "".join(command for flag, command in _FLAGS.items() if state["flags"] & flag)
        options = [f"scale={state['size'] / 10 * self._scale:.3g}"]
        options += self._paint("text", state.get("c", "#000000"))
        return rf"\node[words, {', '.join(options)}] at {self.point([x, y])} {{{font}{text}}};"
