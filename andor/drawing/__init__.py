"""Pictures of graphs, solutions, searches and counterexamples."""

from andor.drawing.output import EXTENSIONS, Picture, draw, mimebundle, render, to_graphviz
from andor.drawing.renderer import MissingRendererError
from andor.drawing.scene import Style

__all__ = [
    "EXTENSIONS",
    "MissingRendererError",
    "Picture",
    "Style",
    "draw",
    "mimebundle",
    "render",
    "to_graphviz",
]
